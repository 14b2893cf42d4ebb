"""Each language in po/LINGUAS is sound and, for a release, complete."""

import gettext
import os
import re
import subprocess
from pathlib import Path

import pytest

PO = Path(__file__).resolve().parents[2] / "po"
LANGUAGES = (PO / "LINGUAS").read_text().split()

every_language = pytest.mark.parametrize("language", LANGUAGES)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-4000:]
    return done.stdout


def test_every_file_is_listed():
    assert sorted(path.stem for path in PO.glob("*.po")) == sorted(LANGUAGES)


def merge(build, language):
    """It is the template that knows which messages there are, and which are formats."""
    files = PO / f"{language}.po", build / "po/messages.pot"
    return run("msgmerge", "--quiet", "--no-fuzzy-matching", *files)


def skip_until_translated(build, language):
    """New messages may wait for their translations until a release."""
    untranslated = run("msgattrib", "--untranslated", "-", input=merge(build, language))
    if untranslated and not os.environ.get("LINSEED_RELEASE"):
        pytest.skip(f"po/{language}.po lacks messages, which tools/release-check will not allow")


@every_language
def test_no_message_is_missing_or_fuzzy(build, language):
    skip_until_translated(build, language)
    run("msgcmp", "-", build / "po/messages.pot", input=merge(build, language))


@every_language
def test_formats_plurals_and_mnemonics_match(build, language):
    checks = "--check", "--check-accelerators=_"
    run("msgfmt", *checks, "-o", os.devnull, "-", input=merge(build, language))


@every_language
def test_what_must_be_typed_is_not_translated(build, language):
    typed = re.compile(
        r"--[a-z][a-z-]*|(?<=linseed )(?:run|devices)|(?<=[\[“\"])then\b|^run |^bench "
    )
    with (build / "po" / language / "LC_MESSAGES/linseed.mo").open("rb") as compiled:
        messages = gettext.GNUTranslations(compiled)._catalog
    for key, translation in messages.items():
        message = key[0] if isinstance(key, tuple) else key
        for word in typed.findall(message):
            assert word in translation, message


def test_the_check_of_mnemonics_knows_the_plug_ins_labels():
    sources = "".join(path.read_text() for path in PO.parent.glob("plugin/**/*.c"))
    labels = re.findall(r'_ \(("[^"]*_[^"]*")\)', sources)
    checked = (PO.parent / "tests/plugin/test-labels.c").read_text()
    assert labels and [label for label in labels if label not in checked] == []


@every_language
def test_no_two_labels_in_a_window_share_a_mnemonic(build, german_locale, language):
    program = build / "tests/plugin/test-labels"
    if not program.exists():
        pytest.skip("needs GEGL's development files")
    skip_until_translated(build, language)
    # LANGUAGE counts in any locale but C.
    run(program, env=os.environ | german_locale | {"LANGUAGE": language})
