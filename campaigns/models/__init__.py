from campaigns.models.accounts import Invite, Membership, SignInLink, User, Wall
from campaigns.models.base import JournaledModel, VoidableModel
from campaigns.models.campaign import Campaign, World
from campaigns.models.characters import Character
from campaigns.models.contacts import Alias, Contact, Favour
from campaigns.models.crew import Crew, Loan, Ship
from campaigns.models.discord import Outgoing, Webhook
from campaigns.models.history import Event, EventDetail, Roll, RowChange, Topic
from campaigns.models.jobs import CargoLot, Job, JobStatus
from campaigns.models.ledger import LedgerEntry, PurseEntry
from campaigns.models.nights import Night, Paragraph
from campaigns.models.notes import Note
from campaigns.models.procedures import Call, Procedure
from campaigns.models.submissions import Submission
from campaigns.models.table_links import TableLink
from campaigns.models.totals import Total
from campaigns.models.transits import Transit, TransitStage
from campaigns.models.voyages import Damage, Voyage

__all__ = [
    "Alias",
    "Call",
    "Campaign",
    "CargoLot",
    "Character",
    "Contact",
    "Crew",
    "Damage",
    "Event",
    "EventDetail",
    "Favour",
    "Invite",
    "Job",
    "JobStatus",
    "JournaledModel",
    "LedgerEntry",
    "Loan",
    "Membership",
    "Night",
    "Note",
    "Outgoing",
    "Paragraph",
    "Procedure",
    "PurseEntry",
    "Roll",
    "RowChange",
    "Ship",
    "SignInLink",
    "Submission",
    "TableLink",
    "Topic",
    "Total",
    "Transit",
    "TransitStage",
    "User",
    "VoidableModel",
    "Voyage",
    "Wall",
    "Webhook",
    "World",
]
