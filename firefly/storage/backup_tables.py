"""Which tables' rows a backup contains. A test fails until each table is in one of these sets."""

INCLUDED_TABLES = frozenset(
    {
        "campaigns_alias",
        "campaigns_call",
        "campaigns_campaign",
        "campaigns_character",
        "campaigns_contact",
        "campaigns_crew",
        "campaigns_damage",
        "campaigns_event",
        "campaigns_favour",
        "campaigns_job",
        "campaigns_ledgerentry",
        "campaigns_loan",
        "campaigns_membership",
        "campaigns_night",
        "campaigns_note",
        "campaigns_paragraph",
        "campaigns_procedure",
        "campaigns_purseentry",
        "campaigns_ship",
        "campaigns_tablelink",
        "campaigns_total",
        "campaigns_transit",
        "campaigns_user",
        "campaigns_voyage",
        "campaigns_world",
        "django_migrations",
    }
)
EXCLUDED_TABLES = frozenset(
    {
        # Credentials, and rows that depend on them.
        "campaigns_invite",
        "campaigns_outgoing",
        "campaigns_signinlink",
        "campaigns_submission",
        "campaigns_wall",
        "campaigns_webhook",
        "django_session",
        # A failed sign-in records its path, which can contain an invite's token.
        "axes_accessattempt",
        "axes_accessattemptexpiration",
        "axes_accessfailurelog",
        "axes_accesslog",
        # Unused, or recreated by Django on demand.
        "auth_group",
        "auth_group_permissions",
        "auth_permission",
        "django_admin_log",
        "django_content_type",
    }
)
