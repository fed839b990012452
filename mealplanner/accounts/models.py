import hashlib
import secrets
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone


def validate_time_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValidationError("Choose a time zone such as Europe/Dublin.") from None


class User(AbstractUser):
    class Role(models.TextChoices):
        DIETER = "dieter"
        RESEARCHER = "researcher"
        ADMIN = "admin"

    class Units(models.TextChoices):
        METRIC = "metric", "Metric (g, ml, kg)"
        US = "us", "US (oz, cups, lb)"

    class EnergyUnit(models.TextChoices):
        KCAL = "kcal", "kcal"
        KJ = "kJ", "kJ"

    class Origin(models.TextChoices):
        PERSON = "person"
        IMPORTED = "imported"
        SIMULATED = "simulated"

    role = models.CharField(max_length=10, choices=Role, default=Role.DIETER)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.PERSON, db_index=True)
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    units = models.CharField(max_length=6, choices=Units, default=Units.METRIC)
    energy_unit = models.CharField(max_length=4, choices=EnergyUnit, default=EnergyUnit.KCAL)
    onboarded_at = models.DateTimeField(null=True, blank=True)
    # Sessions and password links hold only for the count under which they were made.
    times_withdrawn = models.PositiveIntegerField(default=0, db_default=0)

    def save(self, *args: Any, **options: Any) -> None:
        """Django would insert a row that it does not find, and so bring a deleted account back."""
        if not self._state.adding and self.pk is not None and not options.get("force_insert"):
            options["force_update"] = True
        super().save(*args, **options)

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN

    @property
    def is_researcher(self) -> bool:
        return self.has_role(self.Role.RESEARCHER)

    @property
    def can_sign_in(self) -> bool:
        return self.is_active and self.origin != self.Origin.IMPORTED

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def mark(self) -> str:
        """Whose the data on a device is. A new site at the same address repeats ids, but not these."""
        return digest(f"{self.pk}:{int(self.date_joined.timestamp())}")[:16]

    def has_role(self, role: str) -> bool:
        """Each role includes the ones before it: dieter, researcher, admin."""
        roles = self.Role.values
        return roles.index(self.role) >= roles.index(role)

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        plain: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return digest(f"{plain}:{self.times_withdrawn}") if self.times_withdrawn else plain

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)


def digest(secret: str) -> str:
    """Secrets made here have 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str, code: str = "") -> tuple["ApiToken", str]:
        """The row and its secret, which is not stored. The same `code` gives the same token again."""
        secret = f"mp_{code or secrets.token_hex(32)}"
        new = {"name": name, "prefix": secret[:9]}
        return cls.objects.get_or_create(user=user, digest=digest(secret), defaults=new)[0], secret


class Invitation(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=80, blank=True)
    role = models.CharField(max_length=10, choices=User.Role, default=User.Role.DIETER)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)
    withdrawn = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.note or f"Invitation {self.pk}"


class Submission(models.Model):
    """A form that was sent a moment ago, and its answer. See `once`."""

    user = models.ForeignKey(User, models.CASCADE, related_name="submissions")
    request_key = models.CharField(max_length=64, unique=True)
    sent_at = models.DateTimeField(default=timezone.now)
    led_to = models.TextField(blank=True)  # empty while it is being worked on
    said = models.JSONField(default=list)  # the level, text and tags of each message

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at}"
