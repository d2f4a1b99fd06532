import factory
from factory.django import DjangoModelFactory, Password

from campaigns import models

PASSWORD = "shiny and long"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = models.User

    name = factory.Sequence(lambda number: f"Traveller {number}")
    password = Password(PASSWORD)


class MembershipFactory(DjangoModelFactory):
    class Meta:
        model = models.Membership

    user = factory.SubFactory(UserFactory)
    campaign = factory.SelfAttribute("crew.campaign")


class CharacterFactory(DjangoModelFactory):
    class Meta:
        model = models.Character

    name = factory.Sequence(lambda number: f"Hand {number}")
