"""Completed voyages and ship damage."""

from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models.base import (
    MAX_NAME_LENGTH,
    VoidableModel,
    build_choice_constraint,
    build_range_validators,
)
from campaigns.models.campaign import World
from campaigns.models.crew import Crew
from rules.damage import DAMAGE_GRADES, SHIP_SKILLS
from rules.edges import Effect

MIN_PENALTY = -20


class Voyage(VoidableModel):
    """A voyage that has ended in a landing."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+")
    origin = models.ForeignKey(World, models.RESTRICT, related_name="+")
    destination = models.ForeignKey(World, models.RESTRICT, related_name="+")
    day = models.PositiveIntegerField("day of landing")

    def __str__(self) -> str:
        return f"{self.origin} to {self.destination}"


class Damage(VoidableModel):
    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField("what is damaged", max_length=MAX_NAME_LENGTH)
    grade = models.CharField(max_length=5, choices=DAMAGE_GRADES, default="minor")
    # The keys of the skills to which `penalty` applies.
    skills = models.JSONField(default=list, blank=True)
    penalty = models.SmallIntegerField(default=0, validators=build_range_validators(MIN_PENALTY, 0))
    mended = models.BooleanField(default=False)

    class Meta:
        constraints = [build_choice_constraint("damage", "grade", DAMAGE_GRADES)]
        indexes = [models.Index(fields=["crew", "mended"], name="open_damage")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.penalty and not self.skills:
            raise ValidationError(
                "Tick the skills that the penalty falls on, or leave it empty.",
                code="damage_skills_required",
            )
        if self.skills and not self.penalty:
            raise ValidationError(
                "Type the penalty on those skills, or untick them.", code="damage_penalty_required"
            )
        if not {*self.skills} <= {*SHIP_SKILLS}:
            raise ValidationError(
                "Damage reaches only the ship's skills.", code="damage_skill_invalid"
            )

    @property
    def description(self) -> str:
        skills = ", ".join(map(str.capitalize, self.skills))
        return f"{self.name} ({self.grade}{f', {self.penalty} {skills}' if skills else ''})"

    @property
    def effect(self) -> Effect:
        return Effect(f"Damage: {self.name}", tuple(self.skills), self.penalty)
