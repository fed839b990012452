import pytest
from hypothesis import given
from hypothesis import strategies as st

from mealplanner.foods.packaged.barcodes import BarcodeError, is_barcode, printed, read_barcode


@pytest.mark.parametrize(
    ("spellings", "barcode"),
    [
        (["036000291452", "0036000291452", "00036000291452", "0 36000-29145 2"], "00036000291452"),
        (["4006381333931", "(01)04006381333931", "４００６３８１３３３９３１"], "04006381333931"),
        (["96385074", "0000096385074", "00000096385074"], "00000096385074"),
        (["04252614", "042100005264", "0042100005264"], "00042100005264"),
        (["01234531", "012300000451"], "00012300000451"),
        (["01234543", "012340000053"], "00012340000053"),
        (["01234565", "012345000065"], "00012345000065"),
        (["10036000291459"], "10036000291459"),
    ],
)
def test_every_spelling_of_a_product_is_one_barcode(spellings, barcode):
    assert {read_barcode(text) for text in spellings} == {barcode}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("036000291453", "mistyped"),
        ("063000291452", "mistyped"),
        ("00000000", "mistyped"),
        ("3600029145", "has 10"),
        ("yoghurt", "only digits"),
        ("1" * 100_000, "only digits"),
    ],
    ids=range(6),
)
def test_a_slip_is_refused_with_its_cause(text, cause):
    with pytest.raises(BarcodeError, match=cause):
        read_barcode(text)


@given(st.sampled_from([7, 11, 12, 13]).flatmap(lambda n: st.text("0001123456789", min_size=n, max_size=n)))
def test_a_barcode_that_is_shown_reads_back_as_itself(body):
    for barcode in (read_barcode(body + last) for last in "0123456789" if is_barcode(body + last)):
        assert read_barcode(printed(barcode)) == read_barcode(barcode) == barcode
