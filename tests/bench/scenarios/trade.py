"""Actions on jobs, voyages, cash, contacts and worlds."""

import re

from tests.bench.scenarios.setup import JOB_FORM, REASON_FORM, find_offer_id, find_world_id


def run_actions(site, round_index):
    haven, ariel = find_world_id(site, "Haven"), find_world_id(site, "Ariel")
    yield site.post("fly", world_id=find_world_id(site, "Tin Cup" if round_index else "Lilac"))
    yield site.post(
        "find_work", "network", question=site.prompt_number, roller="1:0", dice=["6+1", 2]
    )
    yield site.post("keep", question=site.prompt_number)
    yield site.post("find_work", "roll_tons", question=site.prompt_number, dice=[2])
    yield site.post(
        "job",
        lot := find_offer_id(site),
        **JOB_FORM | {"quantity": 20},
        rate=5,
        buyer_die="d6",
        doses_a_ton=10,
    )
    yield site.post("favour", lot, favoured="on")
    yield site.post("accept", lot)
    jobs = []
    for kind, quantity in (("freight", 10),) * 4 + (("salvage", 1),):
        form = JOB_FORM | {"kind": kind, "destination": haven, "quantity": quantity}
        yield site.post("write_job", **form)
        jobs.append(site.find_last_match(r'id="job-(\d+)"', "prepared"))
        yield site.post("rewrite_job", jobs[-1], **form, client="Auntie Shen")
        yield site.post("offer", jobs[-1])
        yield site.post("accept" if jobs[1:] else "decline", jobs[-1])
    site.post("write_job", kind="tons", **JOB_FORM)
    yield site.post("discard", site.find_last_match(r'id="job-(\d+)"', "prepared"))
    yield site.post(
        "deal", jobs[1], "haggle_price", question=site.prompt_number, roller="1:0", dice=[1, 1]
    )
    site.post("keep", question=site.prompt_number)
    yield site.post("give_up", jobs[1], fate="abandoned")
    yield site.post("give_up", lot, fate="abandoned")
    site.gm.post(site.build_path("cabins"), doubled_up="")
    yield site.post("cabins", doubled_up="on")
    yield site.post("refit", name=f"Second Wind {round_index}", hold_tons=100, cabins=12)
    yield site.post("call_patrol")
    yield site.post("end_patrol", outcome="fine", fine=20)
    yield site.post("fly", world_id=haven)
    yield site.post("fly", world_id=ariel, do="depart")
    yield site.post("days_in_the_black", days=2)
    yield site.post("record_damage", grade="minor", penalty=1, skills="piloting")
    yield site.post("mend", site.find_last_match(r'id="damage-(\d+)"', "bridge"))
    yield site.post("chance_find", title="A crate", rate=50)
    yield site.post("divert", world_id=haven)
    yield site.post("land")
    yield site.post("move_world", ariel, bearing=round_index % 360, depth=50)
    yield site.post("recover", jobs[4])
    yield site.post("deliver", jobs[2])
    yield site.post("deliver_all")
    site.post("give_up", jobs[4], fate="lost")
    yield site.post("book_entry", kind="fuel", amount=50)
    yield site.post("shares", amount=100, parts_1=1, parts_2=1, parts_3=1)
    yield site.post("purse", 1, do="ship", amount=1)
    yield site.get("purse", 1)
    site.post("write_job", kind="tons", client=f"Cousin {round_index}", do="offer", **JOB_FORM)
    site.post("accept", lot := find_offer_id(site))
    site.post("give_up", lot, fate="abandoned")
    contact_id, other_id = map(
        int, re.findall(r'id="contact-(\d+)"', site.gm.get(site.build_path("contacts")).text)[:2]
    )
    for page in ("contact", "edit_contact", "merge_contact"):
        yield site.get(page, contact_id)
    yield site.post("edit_contact", contact_id, name=f"Nephew {round_index}")
    yield site.post("note_on_contact", contact_id, text="Slow to pay")
    yield site.post("record_favour", contact_id, what="Bail")
    yield site.post("settle_favour", site.find_last_match(r'id="favour-(\d+)"', "contacts"))
    yield site.post("merge_contact", contact_id, into=other_id)
    yield site.post("adjust_cash", amount=5, **REASON_FORM)
    yield site.post("pass_days", days=1, **REASON_FORM)
    yield site.post("grant_search", **REASON_FORM)
    yield site.post(
        "move_in",
        month=site.find_last_match(r"Month (\d+)<", "dice"),
        die="d8",
        day=10**6,
        world=ariel,
        cash=round_index,
    )
    yield site.post("add_world", name=f"Tin Cup {round_index or ''}", region="rim")
    yield site.post(
        "edit_world", ariel, name="Ariel", region="core", alliance="on" * (round_index % 2)
    )
    yield site.post("worlds", weeks_within=1, weeks_next=2, weeks_across=4 + round_index)
