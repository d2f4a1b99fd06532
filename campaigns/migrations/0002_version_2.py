from functools import partial

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import migrations, models

import campaigns.models.accounts
from campaigns.upgrades.database import add_up_totals, measure_campaigns, upgrade_rows
from campaigns.upgrades.version_2 import upgrade_1_to_2


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial")]

    operations = [
        # First, add and alter columns.
        migrations.RenameField("crew", "step", "question_number"),
        migrations.AddField(
            model_name="procedure",
            name="undone_by",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="crew",
            name="retired",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="signinlink",
            name="seed",
            field=models.CharField(default="", max_length=64),
        ),
        migrations.AddField(
            model_name="campaign",
            name="stored_bytes",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="loan",
            name="boost",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="0 once the boost month's test is over.",
                validators=[MinValueValidator(0), MaxValueValidator(99)],
                verbose_name="steps of boost pending",
            ),
        ),
        migrations.AlterField(
            model_name="loan",
            name="repayments",
            field=models.PositiveSmallIntegerField(
                default=6,
                validators=[MinValueValidator(0), MaxValueValidator(999)],
                verbose_name="months left",
            ),
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answer", models.JSONField(default=dict)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="event",
            name="keys_seen",
        ),
        migrations.RemoveField(
            model_name="event",
            name="key",
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("topic", "roll")),
                fields=["crew", "actor", "revision"],
                name="rolls_of_actor",
            ),
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("trait", models.CharField(max_length=80)),
                ("called_by", models.CharField(max_length=80)),
                ("prepared", models.JSONField(blank=True, default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="helpers",
            field=models.PositiveSmallIntegerField(
                default=1,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(4),
                ],
                verbose_name="helpers who may Support one roll",
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="edges",
            field=models.JSONField(blank=True, default=list, verbose_name="Edges and Hindrances"),
        ),
        migrations.AddField(
            model_name="character",
            name="fatigue",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(2),
                ],
                verbose_name="Fatigue",
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="own_edges",
            field=models.JSONField(
                blank=True, default=list, verbose_name="the table's own effects"
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="traits",
            field=models.JSONField(blank=True, default=list, verbose_name="other traits"),
        ),
        migrations.AddField(
            model_name="character",
            name="wounds",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(3),
                ],
                verbose_name="Wounds",
            ),
        ),
        migrations.AddField(
            model_name="crew",
            name="bennies_reset",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="character",
            name="starting_bennies",
            field=models.PositiveSmallIntegerField(
                default=3,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(99),
                ],
                verbose_name="Bennies after a reset, before Luck",
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="character",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="campaigns.character",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["character", "revision"], name="events_of_character"),
        ),
        migrations.AddField(
            model_name="call",
            name="character",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.character",
            ),
        ),
        migrations.AddField(
            model_name="call",
            name="crew",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.crew"
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="players_land",
            field=models.BooleanField(default=False, verbose_name="players may land the ship"),
        ),
        migrations.AddField(
            model_name="crew",
            name="arrival_day",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="crew",
            name="bound_for",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="campaigns.world",
            ),
        ),
        migrations.AddField(
            model_name="crew",
            name="departed_day",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="crew",
            name="turned_at",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="accepted_day",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100000000),
                ],
                verbose_name="day it was accepted",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="chance_find",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="job",
            name="pitch",
            field=models.TextField(
                blank=True, default="", help_text="What the players are told.", max_length=2000
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="raises",
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="job",
            name="waits_at",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="campaigns.world",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="favours",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.job",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="world",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.world",
            ),
        ),
        migrations.AddField(
            model_name="ship",
            name="bobble_heads",
            field=models.BooleanField(default=False, verbose_name="bobble-heads aboard"),
        ),
        migrations.AddField(
            model_name="world",
            name="bearing",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(359),
                ],
                verbose_name="degrees clockwise from the top",
            ),
        ),
        migrations.AddField(
            model_name="world",
            name="depth",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="% of the way out through its region",
            ),
        ),
        migrations.CreateModel(
            name="Voyage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void", models.BooleanField(default=False, editable=False)),
                ("day", models.PositiveIntegerField(verbose_name="day of landing")),
                (
                    "crew",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.crew",
                    ),
                ),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="campaigns.world",
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="campaigns.world",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Damage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void", models.BooleanField(default=False, editable=False)),
                ("name", models.CharField(max_length=80, verbose_name="what is damaged")),
                (
                    "grade",
                    models.CharField(
                        choices=[("minor", "Minor"), ("major", "Major")],
                        default="minor",
                        max_length=5,
                    ),
                ),
                ("skills", models.JSONField(blank=True, default=list)),
                (
                    "penalty",
                    models.SmallIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(-20),
                            django.core.validators.MaxValueValidator(0),
                        ],
                    ),
                ),
                ("mended", models.BooleanField(default=False)),
                (
                    "crew",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.crew",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["crew", "mended"], name="open_damage")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("grade__in", ["minor", "major"])),
                        name="damage_grade_is_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void", models.BooleanField(default=False, editable=False)),
                ("name", models.CharField(max_length=80)),
                ("key", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void", models.BooleanField(default=False, editable=False)),
                ("name", models.CharField(max_length=80)),
                (
                    "retired",
                    models.BooleanField(default=False, verbose_name="retired: offers no more work"),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Favour",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void", models.BooleanField(default=False, editable=False)),
                ("crew_owes", models.BooleanField()),
                ("what", models.CharField(max_length=200, verbose_name="what for")),
                ("settled", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="PurseEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("month", models.PositiveIntegerField()),
                ("day", models.PositiveIntegerField()),
                ("amount", models.BigIntegerField()),
                ("balance", models.BigIntegerField()),
                ("words", models.TextField(blank=True)),
                ("who", models.CharField(max_length=80)),
                ("why", models.TextField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("shares", "Share"),
                            ("income", "Income"),
                            ("expense", "Spending"),
                            ("gift", "Gift"),
                            ("chipped_in", "To the ship"),
                            ("opening", "Opening balance"),
                        ],
                        max_length=12,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="character",
            name="parts",
            field=models.PositiveSmallIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="character",
            name="purse",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="job",
            name="buyer",
            field=models.CharField(blank=True, default="", editable=False, max_length=80),
        ),
        migrations.AddField(
            model_name="job",
            name="paid_revision",
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("steerage", "Steerage passengers"),
                    ("second_class", "Second-class passengers"),
                    ("salvage", "Salvage"),
                    ("freight", "Freight"),
                    ("tons", "Speculative goods"),
                    ("doses", "Speculative food or drugs"),
                    ("reward", "Reward"),
                    ("income", "Other income"),
                    ("fuel", "Fuel"),
                    ("supplies", "Supplies and parts"),
                    ("repairs", "Repairs"),
                    ("bribe", "Bribe"),
                    ("fine", "Fine"),
                    ("expense", "Other expense"),
                    ("shares", "Crew shares"),
                    ("correction", "Correction"),
                    ("opening", "Opening balance"),
                    ("chipped_in", "From a purse"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["crew", "client"], name="jobs_by_client"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["crew", "buyer"], name="jobs_by_buyer"),
        ),
        migrations.AddIndex(
            model_name="loan",
            index=models.Index(fields=["crew", "name"], name="loans_by_lender"),
        ),
        migrations.AddField(
            model_name="alias",
            name="crew",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.crew",
            ),
        ),
        migrations.AddField(
            model_name="contact",
            name="crew",
            field=models.ForeignKey(
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.crew",
            ),
        ),
        migrations.AddField(
            model_name="contact",
            name="world",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="campaigns.world",
            ),
        ),
        migrations.AddField(
            model_name="alias",
            name="contact",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="aliases",
                to="campaigns.contact",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="contact",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.contact",
            ),
        ),
        migrations.AddField(
            model_name="favour",
            name="contact",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="favours",
                to="campaigns.contact",
            ),
        ),
        migrations.AddField(
            model_name="favour",
            name="crew",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.crew",
            ),
        ),
        migrations.AddField(
            model_name="purseentry",
            name="character",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.character",
            ),
        ),
        migrations.AddField(
            model_name="purseentry",
            name="crew",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.crew",
            ),
        ),
        migrations.AddIndex(
            model_name="alias",
            index=models.Index(fields=["crew", "key"], name="contacts_by_name"),
        ),
        migrations.AddIndex(
            model_name="favour",
            index=models.Index(fields=["crew", "settled"], name="open_favours"),
        ),
        migrations.AddIndex(
            model_name="purseentry",
            index=models.Index(fields=["character", "id"], name="purse"),
        ),
        migrations.AddIndex(
            model_name="purseentry",
            index=models.Index(fields=["character", "kind", "id"], name="purse_by_kind"),
        ),
        migrations.AddIndex(
            model_name="purseentry",
            index=models.Index(fields=["character", "month", "id"], name="purse_by_month"),
        ),
        migrations.AddIndex(
            model_name="purseentry",
            index=models.Index(fields=["crew", "revision"], name="purse_entries_of_event"),
        ),
        migrations.CreateModel(
            name="Night",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.CharField(blank=True, max_length=80)),
                ("first_revision", models.PositiveIntegerField()),
                ("last_revision", models.PositiveIntegerField()),
                ("began_at", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
                (
                    "crew",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="nights",
                        to="campaigns.crew",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Paragraph",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void", models.BooleanField(default=False, editable=False)),
                ("author", models.CharField(max_length=80)),
                ("text", models.TextField(max_length=4000, verbose_name="paragraph")),
                (
                    "crew",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.crew",
                    ),
                ),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.night",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaigns.membership",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TableLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void", models.BooleanField(default=False, editable=False)),
                ("title", models.CharField(max_length=80)),
                (
                    "address",
                    models.CharField(
                        max_length=2000,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^https?://[^\\x00-\\x20/\\\\?#][^\\x00-\\x20]*\\Z",
                                "Paste a web address that begins with http:// or https://, and has no spaces.",
                            )
                        ],
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Total",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=12)),
                ("amount", models.BigIntegerField()),
                (
                    "crew",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.crew",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="night",
            constraint=models.UniqueConstraint(fields=("crew", "number"), name="numbered_nights"),
        ),
        migrations.AddConstraint(
            model_name="total",
            constraint=models.UniqueConstraint(fields=("crew", "kind"), name="one_total_a_kind"),
        ),
        migrations.AlterField(
            model_name="event",
            name="topic",
            field=models.CharField(
                choices=[
                    ("month", "Month ends"),
                    ("spend", "Spends"),
                    ("loan", "Loans"),
                    ("dealing", "Finding work and haggling"),
                    ("work", "Jobs and lots"),
                    ("travel", "Travel and patrols"),
                    ("cash", "Cash"),
                    ("roll", "Free rolls"),
                    ("call", "Calls and Support"),
                    ("crew", "Crew and ship"),
                    ("contact", "Contacts and favours"),
                    ("sheet", "Sheets and Bennies"),
                    ("table", "People and settings"),
                    ("correction", "Corrections"),
                    ("note", "Notes and reveals"),
                    ("log", "The ship's log"),
                    ("undo", "Undos"),
                    ("redo", "Redos"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="Wall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=campaigns.models.accounts.new_token, max_length=64, unique=True
                    ),
                ),
                (
                    "crew",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.crew",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=200)),
                ("thread", models.CharField(blank=True, max_length=20)),
                ("books_only", models.BooleanField(default=False)),
                ("read_revision", models.PositiveIntegerField()),
                ("waits", models.JSONField(default=dict)),
                ("remind_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("trouble", models.CharField(blank=True, max_length=200)),
                ("delivered_at", models.DateTimeField(null=True)),
                (
                    "crew",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.crew",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outgoing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                (
                    "kind",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Play"), (1, "Prepared"), (2, "Test")], default=0
                    ),
                ),
                ("text", models.TextField()),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="queue",
                        to="campaigns.webhook",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="hidden",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.CreateModel(
            name="Transit",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "importer",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaigns.user",
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=64)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("checking", "Checking the file"),
                            ("writing", "Writing rows"),
                            ("removing", "Removing rows"),
                        ],
                        max_length=8,
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("moved_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        # Then rewrite the rows. Columns that the upgrade reads and drops are removed after this.
        migrations.RunPython(partial(upgrade_rows, upgrade_1_to_2)),
        migrations.RunPython(add_up_totals),
        migrations.RunPython(measure_campaigns),
        migrations.RemoveField(
            model_name="character",
            name="business_administrator",
        ),
    ]
