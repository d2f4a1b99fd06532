from functools import lru_cache
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.contrib.staticfiles.storage import staticfiles_storage
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment, StrictUndefined

import rules.business
import rules.characters
import rules.dice
import rules.edges
import rules.effect_descriptions
import rules.effects
import rules.forecast
import rules.haggling
import rules.jobs
import rules.month_end
import rules.odds
import rules.receipts
import rules.space
import rules.stat_block
import rules.worlds
from campaigns.forms.desk import OVERRULE_OUTCOMES
from campaigns.models.ledger import ENTRY_KINDS
from campaigns.presenters.highlights import find_highlight
from campaigns.presenters.snapshot import MAX_LISTED_JOBS
from campaigns.presenters.times import render_time
from campaigns.queries.map_positions import REGION_BANDS, REGION_RADII
from rules import formatting


@lru_cache(maxsize=8192)
def build_url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def create_environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    env = Environment(**options)
    env.globals.update(
        url=build_url,
        static=lru_cache(static),
        get_messages=get_messages,
        moment=render_time,
        big_moment=find_highlight,
        counted=formatting.format_count,
        rules=rules,
        REGION_EDGES=REGION_RADII,
        REGION_BANDS=REGION_BANDS,
        ASSETS=getattr(staticfiles_storage, "manifest_hash", ""),
        CSRF_COOKIE=settings.CSRF_COOKIE_NAME,
        JOBS_LISTED=MAX_LISTED_JOBS,
        RULINGS=OVERRULE_OUTCOMES,
        ENTRY_KINDS=ENTRY_KINDS,
    )
    env.filters.update(
        signed=formatting.format_signed,
        p=formatting.format_platinum,
        chance=formatting.format_probability,
    )
    return env
