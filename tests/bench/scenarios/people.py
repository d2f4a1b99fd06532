"""Actions on links, members and accounts."""

import re

from tests.servers import PASSWORD, HttpClient


def run_actions(site, round_index):
    guest = HttpClient(site.server)
    yield site.post("open_wall")
    yield site.get(
        "wall", site.find_last_match(r"/link/wall/([\w-]+)/", "wall_link"), http_client=guest
    )
    yield site.post("close_wall")
    yield site.post("invite")
    token = site.find_last_match(r"/link/join/([\w-]+)/", "people")
    yield site.get("join", token, http_client=guest)
    yield site.get("sign_in_to_join", token, http_client=guest)
    site.get("join", token, http_client=(idle_guest := HttpClient(site.server)))
    site.post("join", token, http_client=idle_guest, name="Idler", password=PASSWORD)
    yield site.post(
        "join", token, http_client=guest, name=f"Guest {round_index}", password=PASSWORD
    )
    yield site.post("revoke", site.find_last_match(r'id="invite-(\d+)"', "people"))
    member = site.find_last_match(r'id="member-(\d+)"', "people")
    yield site.post("member_link", member)
    account = max(map(int, re.findall(r"accounts/(\d+)/link", site.gm.get("/host/").text)))
    yield site.post("account_link", account)
    yield site.get("account_link", account)
    token = site.find_last_match(r"/link/password/([\w-]+)/", "account_link", account)
    yield site.post("set_password", token, http_client=guest, password=PASSWORD)
    yield site.post("account", http_client=guest, name=f"Visitor {round_index}", current=PASSWORD)
    yield site.post("sign_out", http_client=guest)
    yield site.post(
        "sign_in", http_client=guest, username=f"Visitor {round_index}", password=PASSWORD
    )
    yield site.post("allow_creating", account, allowed="on")
    yield site.post(
        "new_campaign", http_client=guest, name="Mine", economy="both", ship="Skiff", captain="Me"
    )
    yield site.post("hand_over", 2, to=member)
    other_id = site.find_last_match(r'id="crew-(\d+)"', "people")
    yield site.post("move_member", member, to=other_id)
    yield site.post("retire", to=other_id)
    yield site.post("bring_back")
    for checkbox_value in ("on", ""):
        yield site.post("host_archive", 1, archived=checkbox_value)
    yield site.post("set_role", member, as_gm="on")
    yield site.post("remove_member", member)
    site.post("remove_member", site.find_last_match(r'id="member-(\d+)"', "people"))
    yield site.post("remove_account", site.find_last_match(r"accounts/(\d+)/remove", "host"))
