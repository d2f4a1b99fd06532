from django.urls import reverse


def test_time_element_has_utc_datetime(game):
    timestamp = game.events.first().at
    expected_tag = f'<time datetime="{timestamp:%Y-%m-%dT%H:%M:%S}+00:00">'
    admin_url = reverse("admin:campaigns_event_change", args=[game.events.first().pk])
    assert expected_tag in game.get_html(game.player, "event", 1)
    assert expected_tag in game.create_client(game.gm).get(admin_url).text
