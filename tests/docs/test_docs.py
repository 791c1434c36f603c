import re

import pytest

from tests.docs import reference

ROOT = reference.PAGE.parents[1]


def test_the_reference_is_true():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run `python -m tests.docs.reference`."


@pytest.mark.parametrize(
    "command", list(reference.slash_commands()), ids=lambda command: command.qualified_name
)
def test_every_command_is_described_within_discords_limits(command):
    assert len(command.parameters) <= 25
    for described in (command, *command.parameters):
        assert 3 < len(described.description) <= 100
        assert "…" not in described.description


def test_every_link_and_command_in_the_docs_exists():
    commands = {command.qualified_name for command in reference.slash_commands()}
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        text = page.read_text("utf-8")
        for target in re.findall(r'(?:\]\(|src=")(?!http|#)([^)"#]+)', text):
            assert (page.parent / target).exists(), (page.name, target)
        for typed in re.findall(r"`/([a-z][a-z -]*)`", text):
            assert any(
                f"{typed} ".startswith(f"{name} ") or name.startswith(f"{typed} ") for name in commands
            ), (page.name, typed)
