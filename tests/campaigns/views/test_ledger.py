from campaigns.actions import cash, purses


def test_ledger_paginates_searches_and_filters(game):
    cash.book_entry(game.gm, kind="reward", amount=500, why="ÉCLAIR 100%")
    for _ in range(30):
        cash.book_entry(game.gm, kind="fuel", amount=-1)
    assert "ÉCLAIR" not in game.get_html(game.player, "ledger")
    for query in (
        {"q": "éclair"},
        {"q": "e\u0301clair"},
        {"q": "%"},
        {"topic": "reward"},
        {"before": game.entries[1].pk},
    ):
        page = game.get_html(game.player, "ledger", **query)
        assert (page.count('id="entry-'), page.count("ÉCLAIR")) == (1, 1)


def test_purse_ledger_and_csv_are_separate_from_ships(game):
    own_id = game.captain.pk
    purses.book_purse_entry(game.gm, character_id=own_id, amount=80, why="=Winnings")
    purses.transfer_money(game.player, character_id=own_id, to=None, amount=30)

    def get_csv_lines(**query):
        response = game.create_client(game.player).get(game.build_url("ledger_csv"), query)
        return b"".join(response.streaming_content).decode("utf-8-sig").splitlines()

    actor = game.player.name
    assert get_csv_lines() == [
        "Month,Day,Kind,Why,Who,Amount,Balance",
        f'1,1,"From a purse","From Flint","{actor}",30,30',
    ]
    assert get_csv_lines(purse=own_id)[2] == f'1,1,"To the ship","To Second Wind","{actor}",-30,50'
    assert "'=Winnings" in get_csv_lines(purse=own_id)[1]
    assert "Winnings" in game.get_text(game.player, "ledger", purse=own_id, topic="income")
    assert "Winnings" not in game.get_text(game.player, "ledger")


def test_newest_link_keeps_the_filters(game):
    url, purse_id = game.build_url("ledger"), game.captain.pk
    filtered_page = game.get_html(game.player, "ledger", purse=purse_id, q="a b", before=9)
    assert f'href="{url}?purse={purse_id}&amp;q=a+b">Newest' in filtered_page
    assert f'href="{url}">Newest' in game.get_html(game.player, "ledger", before=9)
