"""Fixtures for people of each role, and clients signed in as them."""

import pytest
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from mealplanner.accounts.models import ApiToken, User

PASSWORD = "plum crumble on sunday"
# Marks what only its owner may see.
PRIVATE = "zebrawood"


def make_user(name, **fields):
    return User.objects.create_user(name, **{"password": PASSWORD, "onboarded_at": timezone.now(), **fields})


@pytest.fixture
def owner(db):
    return make_user("owner")


@pytest.fixture
def stranger(db):
    return make_user("stranger")


@pytest.fixture
def researcher(db):
    return make_user("researcher", role="researcher")


@pytest.fixture
def admin(db):
    return make_user("admin", role="admin")


@pytest.fixture
def client_for(db):
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def api_for(db):
    def with_token(user):
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Token {ApiToken.issue(user, 'tests')[1]}")
        return client

    return with_token
