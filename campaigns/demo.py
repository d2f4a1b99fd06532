"""Builds a fictional demo campaign by calling the real actions."""

from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns.actions import (
    business,
    campaigns,
    cash,
    characters,
    free_rolls,
    jobs,
    members,
    prepared_jobs,
    procedures,
    secrets,
    voyages,
)
from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.models import User, World
from campaigns.procedures.amendments import Reroll
from campaigns.procedures.runner import RollAttempt
from rules.dice import Check, Die

SHEETS: dict[str, dict[str, object]] = {
    "Captain Odessa Flint": {"persuasion": "d8", "admin": "d6", "gunnery": "d8", "piloting": "d4"},
    "Abacus Teague": {
        "role": "manager",
        "admin": "d10",
        "persuasion": "d8",
        "traits": [
            *(["Agility", "d6"], ["Smarts", "d10"], ["Spirit", "d8"], ["Strength", "d4"]),
            *(["Vigor", "d6"], ["Gambling", "d8"], ["Notice", "d6"], ["Shooting", "d4"]),
        ],
        "edges": ["Business Administrator", "Charismatic", "Streetwise", "Elan", "Cautious"],
        "own_edges": [{"name": "Counts Cards", "on": ["Gambling"], "modifier": 1}],
    },
    "Sparrow Lin": {"role": "pilot", "piloting": "d10", "astrogation": "d8"},
    "Gasket": {"role": "mechanic", "repair": "d10", "gunnery": "d4"},
}


def build_sign_in_token(user: User) -> str:
    """Return a token that is valid until restart, when the demo's secret key changes."""
    return salted_hmac("demo", str(user.pk), algorithm="sha256").hexdigest()[:32]


def find_user(token: str) -> User | None:
    users = User.objects.filter(handle__in=["demo gm", "demo player"])
    return next(
        (user for user in users if constant_time_compare(build_sign_in_token(user), token)), None
    )


def _create_account(name: str, *, is_host: bool = False) -> User:
    user = User(name=name, is_host=is_host)
    user.set_unusable_password()
    user.save()
    return user


def _load_state(access: CrewAccess) -> CrewState:
    return CrewState.load(access.crew_id)


def _roll_dice(
    access: CrewAccess, *attempts: str, procedure_kind: str = "", job_id: int | None = None
) -> None:
    """Start a `procedure_kind` procedure or answer the open prompt, then keep the result.

    Each of `attempts` is typed faces as "trait/wild". Those after the first are Benny rerolls.
    """
    first_faces, *rerolls = (attempt.split("/") for attempt in attempts)
    question_number, attempt = (
        _load_state(access).crew.question_number,
        RollAttempt(typed_faces=first_faces),
    )
    if procedure_kind:
        procedures.start_procedure(
            access,
            kind=procedure_kind,
            job_id=job_id,
            question_number=question_number,
            attempt=attempt,
        )
    else:
        procedures.roll_dice(access, question_number=question_number, attempt=attempt)
    for typed_faces in rerolls:
        procedures.amend_roll(
            access,
            question_number=_load_state(access).crew.question_number,
            amendment=Reroll(typed_faces=typed_faces),
        )
    state = _load_state(access)
    if state.procedure and state.procedure.progress.roll:
        procedures.keep_result(access, question_number=state.crew.question_number)


def _play_month_end(
    gm: CrewAccess, player: CrewAccess, conditions_faces: str, *attempts: str
) -> None:
    _roll_dice(gm, conditions_faces, procedure_kind="month_end")
    _roll_dice(player, *attempts)


def _get_world(access: CrewAccess, name: str) -> World:
    return next(world for world in _load_state(access).worlds if world.name == name)


def _fly_ship(access: CrewAccess, destination: str) -> None:
    voyages.fly_ship(access, world_id=_get_world(access, destination).pk)


def _accept_offer(access: CrewAccess, title: str, destination: str = "", **terms: object) -> int:
    job_id = _load_state(access).offers[0].pk
    if destination:
        terms |= {"destination": _get_world(access, destination)}
    jobs.accept_offer(access, job_id=job_id, terms={"title": title, **terms})
    return job_id


def _find_job(
    access: CrewAccess, networking_faces: str, job_faces: str, quantity_faces: str
) -> None:
    _roll_dice(access, networking_faces, procedure_kind="network")
    _roll_dice(access, job_faces, procedure_kind="roll_job")
    _roll_dice(access, quantity_faces)


def _play_campaign(gm: CrewAccess, player: CrewAccess) -> None:
    _find_job(player, "5/2", "2/4", "7")
    _roll_dice(
        player,
        "6/3",
        procedure_kind="haggle_price",
        job_id=_accept_offer(player, "Water pumps", "Boros"),
    )
    _fly_ship(gm, "Boros")
    jobs.deliver_jobs(player)
    _find_job(player, "8+2/4", "3/1", "3/4")
    _accept_offer(player, "A touring string band", "Haven")
    cash.book_entry(player, kind="fuel", amount=-310, why="Topped up at Boros")
    _fly_ship(gm, "Haven")
    jobs.deliver_jobs(player)
    _play_month_end(gm, player, "4/5", "6+1/3")
    business.spend_steps(player, spend_key="upgrade", story="A heat exchanger that is nearly new")
    _roll_dice(player, "4", procedure_kind="roll_tons")
    tea_job_id = _accept_offer(player, "Brick tea")
    _fly_ship(gm, "Paquin")
    _roll_dice(player, "2/3", procedure_kind="find_buyer", job_id=tea_job_id)
    _roll_dice(player, "5/3", procedure_kind="find_buyer", job_id=tea_job_id)
    _roll_dice(player, "7/4", procedure_kind="sell", job_id=tea_job_id)
    _roll_dice(gm, "2")
    _roll_dice(gm, "4")
    _fly_ship(gm, "Ariel")
    _play_month_end(gm, player, "2/2", "1/2", "4/2")
    cash.pay_shares(
        player, amount=1000, parts={character.pk: 1 for character in _load_state(gm).characters}
    )
    business.take_loan(player, lender="legitimate", name="Boros Mutual")
    business.spend_steps(player, spend_key="cargo_hold", story="Winter boots, mostly in pairs")
    _find_job(player, "6/1", "3/4", "5")
    _accept_offer(player, "Seed potatoes", "Lilac", smuggled=True)
    _fly_ship(gm, "Lilac")
    jobs.deliver_jobs(player)
    cash.book_entry(player, kind="bribe", amount=-75, why="A harbourmaster's poor eyesight")
    _fly_ship(gm, "Deadwood")
    _play_month_end(gm, player, "3/4", "6+2/5")
    _roll_dice(player, "8+3/2")
    business.spend_steps(gm, spend_key="hire", story="Old Mister Thistle")
    _find_job(player, "7/2", "2/4", "6")
    _accept_offer(player, "Restless goats", "Greenleaf")
    _fly_ship(gm, "Ezra")
    _roll_dice(player, "3", procedure_kind="roll_doses")
    _accept_offer(player, "Cattle vaccine")
    _fly_ship(gm, "Hera")
    cash.book_entry(player, kind="fuel", amount=-420, why="Hera prices")
    _play_month_end(gm, player, "6/4", "6+3/1")
    _fly_ship(gm, "Greenleaf")
    prepared_jobs.save_job(
        gm,
        values={
            "kind": "salvage",
            "title": "The strongbox of the Merry Widow",
            "client": "Auntie Shen",
            "pitch": "She went down with the payroll aboard, and nobody has dared to look.",
            "secret": "Somebody has dared, and is still there.",
            "waits_at": _get_world(gm, "Greenleaf"),
            "rate": 1200,
            "destination": _get_world(gm, "Whittier"),
        },
    )
    vaccine_job_id = _load_state(gm).jobs_aboard[1].pk
    secrets.write_note(gm, job_id=vaccine_job_id, text="Half of the crates hold something else.")
    pilot = _load_state(gm).characters[2]
    check = Check("Piloting", Die(10))
    free_rolls.roll_trait(gm, check=check, character_id=pilot.pk, typed=["10+3", "4"])


def build_demo() -> dict[str, User]:
    captain, *hands = SHEETS
    gm = campaigns.create_campaign(
        _create_account("Demo GM", is_host=True),
        name="The Long Way Round",
        crew=campaigns.NewCrew("Second Wind", captain, hands=hands),
        cash=400,
    )
    crew_characters = _load_state(gm).characters
    for character in crew_characters:
        characters.edit_character(gm, character_id=character.pk, values=SHEETS[character.name])
    player = members.join_campaign(
        members.create_invite(gm).token,
        _create_account("Demo Player"),
        character_id=crew_characters[1].pk,
    )
    _play_campaign(gm, player)
    return {"GM": gm.member.user, "Player": player.member.user}
