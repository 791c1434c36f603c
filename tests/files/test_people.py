import pytest

from bot.files.results import Person
from tests.files.samples import read, refusal


def against_zed(*rows):
    matches = (f"{n},2024-01-{20 - n},{row},1\n{n},,Zed,,2\n" for n, row in enumerate(rows))
    return "match,date,player,discord_id,place\n" + "".join(matches)


def people(*rows):
    return [person for person in read(against_zed(*rows)).people if person.name != "Zed"]


def test_an_id_follows_a_person_across_renames_to_their_latest_name():
    assert people("New,7", "Old,<@7>", "old,") == [Person("New", 7)]


def test_a_name_is_shown_in_its_commonest_spelling():
    assert people("ANN  lee,", "Ann Lee,", "Ann Lee\0,", "Ａnn Lee,") == [Person("Ann Lee")]


def test_accents_tell_people_apart():
    assert people("Rene,", "René,") == [Person("Rene"), Person("René")]


def test_namesakes_with_ids_or_marks_stay_apart():
    assert people("Al,7", "Al,8", "Al,guest-1") == [Person("Al", 7), Person("Al", 8), Person("Al")]


def test_a_row_that_could_be_either_namesake_is_refused():
    assert 'Line 6: several people are called "al"' in refusal(against_zed("Al,7", "Al,8", "al,"))


@pytest.mark.parametrize("ids", [["1.23E+17"], ['"1,23457E+17"'], [123456789012345000, 923456789012341000]])
def test_an_id_that_a_spreadsheet_rounded_is_refused(ids):
    assert "rounded by a spreadsheet" in refusal(against_zed(*(f"Al,{cell}" for cell in ids)))


@pytest.mark.parametrize("cell", ["al#1234", "0", 2**63])
def test_what_is_no_id_is_refused(cell):
    assert "is not a Discord user id" in refusal(against_zed(f"Al,{cell}"))
