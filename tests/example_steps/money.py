"""Example steps for the crew's cash and the characters' purses."""

from campaigns.actions import (
    cash,
    purses,
)


class MoneySteps:
    def do_pay(self, amount):
        cash.book_entry(self.game.player, kind="expense", amount=-amount)

    def do_shares(self, amount, parts):
        parts = {self.get_character_id(index): part for index, part in enumerate(parts)}
        cash.pay_shares(self.game.player, amount=amount, parts=parts)

    def do_purse(self, who, amount):
        purses.book_purse_entry(
            self.game.gm, character_id=self.get_character_id(who), amount=amount
        )

    def do_give(self, who, to, amount):
        to = None if to == "ship" else self.get_character_id(to)
        purses.transfer_money(
            self.game.gm, character_id=self.get_character_id(who), to=to, amount=amount
        )

    def get_character_id(self, index):
        return self.game.state.characters[index].pk
