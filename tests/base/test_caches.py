from oddsaudit.base import caches


def test_text_is_made_once_for_its_arguments_and_libraries_unless_its_file_is_lost(
    tmp_path, monkeypatch
):
    made = []

    def run(word, library="1"):
        monkeypatch.setattr(caches, "version", lambda name: library)
        shout = caches.kept_on_disk("any")(lambda word: made.append(word) or word.upper())
        assert shout(word) == word.upper()

    monkeypatch.setenv("ODDSAUDIT_CACHE", str(tmp_path))
    run("a"), run("a"), run("b"), run("b", library="2")
    assert made == ["a", "b", "b"]
    for file in tmp_path.glob("*/*"):
        file.write_text(file.read_text().replace('"A"', '"wrong"'))
    run("a"), run("a"), run("b")
    assert made[3:] == ["a"]
    monkeypatch.setenv("ODDSAUDIT_CACHE", str(file))  # no folder can be made there
    run("a")
