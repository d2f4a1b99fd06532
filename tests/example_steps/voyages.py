"""Example steps for travel and ship damage."""

from campaigns.actions import (
    damage,
    voyages,
)


class VoyageSteps:
    def do_travel(self, to, days=None):
        self.game.fly_to(to, days)

    def do_depart(self, to, days=None):
        voyages.depart_port(self.game.player, world_id=self.game.get_world(to).pk, days=days)

    def do_divert(self, to, days=None):
        voyages.divert_ship(self.game.gm, world_id=self.game.get_world(to).pk, days=days)

    def do_pass_days(self, days):
        voyages.pass_days(self.game.gm, days=days)

    def do_land(self):
        voyages.land_ship(self.game.gm)

    def do_damage(self, grade, skills=(), modifier=0):
        damage.record_damage(self.game.gm, grade=grade, skills=skills, penalty=modifier)
