import json


def test_a_surrogate_with_too_few_labels_is_kept_aside_and_skips_outcomes_that_were_not_drawn(cli, tmp_path):
    (tmp_path / "sent.csv").write_text("Text;Signed\nHello;yes\nNo;no\n")
    fitted = cli("surrogate", "fit", "signing", "--labels", "sent.csv", "--column", "signed")
    assert fitted.returncode == 1
    assert "It needs 10 different texts of each kind, and has 1 good and 1 poor." in fitted.stdout

    assert cli("surrogate", "waiting", "signing", "--out", "form.csv").returncode == 0
    with (tmp_path / "form.csv").open("a") as form:
        form.write("chosen,yes,\n")
    receipt = json.loads(cli("surrogate", "outcomes", "signing", "form.csv", "--json").stdout)
    assert (receipt["taken"], receipt["skipped"]) == (0, ["chosen"])
    assert (receipt["surrogate"]["source"], receipt["surrogate"]["share"]) == ("outcomes", 0.1)
