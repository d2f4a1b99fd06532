"""Form data, lookups and initial rows that the scenarios share."""

REASON_FORM = {"reason": "For the benchmark"}
JOB_FORM = {"title": "Pumps", "quantity": 10, "commission": 10, "extra_tons": 0}
ADMIN_MODELS = [
    "crew",
    "ship",
    "character",
    "loan",
    "world",
    "job",
    "cargolot",
    "event",
    "roll",
    "ledgerentry",
]


def find_world_id(site, name):
    return site.find_last_match(rf'worlds/(\d+)/">{name} ', "worlds")


def find_offer_id(site):
    return site.find_last_match(r'id="offer-(\d+)"', "bridge")


def get_revision(site):
    return site.find_last_match(r'data-revision="(\d+)"', "dice")


def populate_campaign(site):
    """Create one row of each kind, so that no page is empty."""
    site.post("set_die", die="bankrupt", **REASON_FORM)
    site.post("new_ship", name="Second Wind")
    site.post("choose", "legitimate", story="Bank")
    site.gm.post(site.build_path("add_edge", 1), preset="Business Administrator")
    for kind, destination in (("tons", ""), ("freight", find_world_id(site, "Haven"))):
        site.post("write_job", kind=kind, destination=destination, do="offer", **JOB_FORM)
        site.post("accept", job := find_offer_id(site))
    site.post("write_job", kind="tons", **JOB_FORM)
    site.post("notes", text="A secret")
    site.post("book_entry", kind="reward", amount=500)
    site.post("add_paragraph", 1, text="We flew.")
    site.post("tray", expression="s8")
    site.ids |= {"job": job, "prepared job": site.find_last_match(r'id="job-(\d+)"', "prepared")}
    for model in ADMIN_MODELS:
        site.ids[f"admin {model}"] = site.find_last_match(
            r"/(\d+)/change/", f"admin:campaigns_{model}_changelist"
        )

    site.ids["admin job"] = job
