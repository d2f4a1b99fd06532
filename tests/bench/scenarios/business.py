"""Actions on characters, the business and rolls."""

import re

from tests.bench.scenarios.setup import REASON_FORM, get_revision

TRAIT_FORM = dict.fromkeys(
    ["admin", "persuasion", "astrogation", "gunnery", "piloting", "repair"], "d6"
)


def run_actions(site, round_index):
    yield site.post("set_die", die="bankrupt", **REASON_FORM)
    yield site.post("new_ship", name="Second Wind")
    sheet = {"name": f"Flint {round_index}", "role": "captain", **TRAIT_FORM}
    bennies = {"bennies": 3, "starting_bennies": 3, "aboard": "on"}
    yield site.post("edit_character", 1, **sheet, **bennies)
    yield site.post("add_character", **sheet, **bennies)
    yield site.post("undo", revision=(add_revision := get_revision(site)))
    yield site.post("redo", revision=get_revision(site))
    site.post("undo", revision=add_revision)
    yield site.post("reset_bennies")
    yield site.post("give_benny", 1, count=1)
    yield site.post("set_trait", 1, name="Notice", die=f"d12+{round_index + 1}")
    yield site.post("add_edge", 1, preset="Elan")
    yield site.post("remove_from_sheet", 1, part="edges", name="Elan")
    yield site.post("add_effect", 1, name="Keen", on="Notice", modifier=round_index % 9 + 1)
    for wounds in (1, 0):
        yield site.post("set_condition", 1, wounds=wounds)
    stat_block = f"Skills: Stealth d12+{round_index + 1}\nEdges: Alertness"
    yield site.get("paste", 1)
    yield site.post("paste", 1, text=stat_block)
    yield site.get("paste_preview", 1)
    yield site.post("paste_preview", 1, text=stat_block)
    yield site.post("claim", 2)
    yield site.post("release", 2)
    yield site.post("choose", "nefarious", story="Mister Grin")
    yield site.post("choose", "upgrade", story="Coil")
    yield site.post("month_end", question=site.prompt_number)
    yield site.post("cancel", question=site.prompt_number)
    yield site.post("month_end", question=site.prompt_number, dice=[3, 4])
    yield site.post("roll", question=site.prompt_number, dice=[1, 2])
    yield site.post("benny", question=site.prompt_number, dice=[2, 1])
    yield site.post("overrule", question=site.prompt_number, outcome="failure", **REASON_FORM)
    yield site.post("losses", question=site.prompt_number, upgrades=0)
    site.post("set_die", die="d8", **REASON_FORM)
    site.post("choose", "cargo_hold")
    site.post("month_end", question=site.prompt_number, dice=[6, 6])
    for dice in ([3, 3], [1, 1]):
        site.post("roll", question=site.prompt_number, dice=dice)
        site.post("keep", question=site.prompt_number)
    yield site.post("dump")
    yield site.post("skill_roll", character=1, skill="repair", dice=[2, 3])
    yield site.post("reroll", get_revision(site))
    yield site.post("call_for", characters=[1, 2], trait="Notice")
    first_call, second_call = re.findall(
        r'id="call-(\d+)-roll"', site.gm.get(site.build_path("bridge")).text
    )
    yield site.post("withdraw_call", second_call)
    site.post("answer_call", first_call, do="help")
    support_form = {"roll": f"call-{first_call}"}
    yield site.post("support", **support_form, character=2, skill="repair", dice=[2, 3])
    support_form["revision"] = get_revision(site)
    yield site.post("amend_support", **support_form, throws=1, do="modifier", modifier=1)
    yield site.post("strike_helper", **support_form)
    yield site.post("answer_call", first_call)
    yield site.post("tray", expression="s8", secret="on")
    yield site.post("reveal_roll", get_revision(site))
