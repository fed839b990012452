import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from support.ratings import csv_of, random_data

from evaluation.runs import data_sets, runner


@pytest.fixture
def files():
    texts = zip(("ratings", "recipes"), csv_of(random_data()), strict=True)
    return {role: SimpleUploadedFile(f"{role}.csv", text.encode()) for role, text in texts}


@pytest.fixture
def data_set(researcher, files):
    return data_sets.upload(researcher, **files)


@pytest.fixture
def run(data_set, researcher):
    return runner.start_run(data_set, "loo-rating", ["cb", "cf"], owner=researcher)


@pytest.fixture
def lab(client_for, researcher):
    return client_for(researcher)
