"""Overruling the engine and editing the table, as a learner does it."""

from playwright.sync_api import expect

from support.browser_walk import screen_faults, walk

HOURS_AT_L = "data=students&stage=splits&node=L&step=scan-2"


def fill_in(app, submit, **fields):
    for name, value in fields.items():
        field = app.dialog.locator(f"[name={name}]")
        if field.evaluate("(field) => field.tagName") == "SELECT":
            field.select_option(label=value)
        else:
            field.fill(value)
    app.dialog.get_by_role("button", name=submit, exact=True).click()


def test_taking_a_moved_threshold_shows_its_cost_and_undo_takes_it_back(app):
    app.open(HOURS_AT_L)
    app.page.keyboard.press("ArrowDown")
    app.button("Take this split").click()
    expect(app.sentence).to_contain_text("You chose “hours < 7”, which gains 69.36")
    expect(app.sentence).to_contain_text("you give up 154.03")
    expect(app.player.locator(".node.hand")).to_contain_text("by hand")
    expect(app.player.locator(".legend")).to_contain_text("untouched")
    app.expect_address(edits="split:1:1:L:2:7:left")

    app.page.reload()
    expect(app.drawn().sentence).to_contain_text("You chose “hours < 7”")
    app.button("Undo").click()
    expect(app.player.locator(".node.hand")).to_have_count(0)
    assert "edits" not in app.address


def test_a_typed_threshold_another_direction_and_a_stop(app):
    app.open(HOURS_AT_L)
    app.button("What if…").click()
    fill_in(app, "Split here", threshold="9,5", side="right")
    expect(app.sentence).to_contain_text("You chose “hours < 9.5”, which gains −6.643")

    app.button("What if…").click()
    fill_in(app, "Split here", threshold="500", side="left")
    expect(app.alert).to_contain_text("it needs rows on both sides")
    expect(app.sentence).to_contain_text("hours < 9.5")

    app.button("What if…").click()
    fill_in(app, "Stop here")
    expect(app.sentence).to_contain_text("you give up its gain of 223.39")


def test_a_leaf_is_split_by_hand_and_the_edit_is_dropped_when_its_node_goes(app):
    app.open("data=students&stage=leaves&node=LL&step=weight")
    app.button("What if…").click()
    fill_in(app, "Split here", feature="dating", threshold="0.5")
    expect(app.sentence).to_contain_text("The engine would have left this node a leaf")
    expect(app.player.locator(".node[data-node=LLR]")).to_contain_text("3 rows")

    app.type_setting("max_depth", 1)
    expect(app.alert).to_contain_text("Your edit of node LL in round 1 no longer applies")
    assert "edits" not in app.address


def test_the_classic_trees_can_be_made_by_hand(app):
    app.open("data=three-students")
    for place, fields in [
        ("round=1&stage=leaves&node=L&step=weight", {"weight": "60"}),
        ("round=1&stage=leaves&node=R&step=weight", {"weight": "90"}),
        ("round=2&stage=splits&step=leaf", {"feature": "hours", "threshold": "10"}),
        ("round=2&stage=leaves&node=L&step=weight", {"weight": "-5"}),
        ("round=2&stage=leaves&node=R&step=weight", {"weight": "5"}),
    ]:
        app.open(f"data=three-students&edits={app.address.get('edits', '')}&{place}")
        app.button("What if…").click()
        fill_in(
            app, "Make it a leaf with this weight" if "weight" in fields else "Split here", **fields
        )
        app.expect_address(step="hand")

    app.open(
        f"data=three-students&edits={app.address['edits']}&round=2&stage=update&step=residuals"
    )
    assert app.player.locator(".lines [role=cell]").all_text_contents() == [
        *("A", "10", "5"),
        *("B", "10", "5"),
        *("C", "−4", "1"),
    ]
    expect(app.player.get_by_role("heading", name="A hand-made tree")).to_be_visible()


def test_every_step_of_the_hand_drawn_preset(app):
    app.open("data=three-students")
    app.page.get_by_role("button", name="Hand-drawn trees").first.click()
    expect(app.button("6 edits")).to_be_visible()
    screens = walk(app, f"data=three-students&edits={app.address['edits']}")
    assert sum(screen.name == "hand" for screen in screens) == 6


def test_your_turn_hides_the_gain_and_then_scores_the_split(app):
    app.open("data=students&stage=splits&node=L&step=leaf")
    app.button("Your turn").click()
    # It starts in the middle, which gives nothing away.
    expect(app.sentence).to_contain_text("Now: “hours < 7”")
    app.page.keyboard.press("ArrowUp")
    app.page.keyboard.press("ArrowUp")
    expect(app.sentence).to_contain_text("hours < 14")
    app.page.keyboard.press("ArrowDown")
    expect(app.sentence).to_contain_text("hours < 10")
    screen = app.screen()
    assert "223" not in screen.text and screen_faults(app, screen) == []
    app.button("Place it here").click()
    expect(app.sentence).to_contain_text("You found the best split: “hours < 10” gains 223.39")

    app.button("Your turn").click()
    app.button("dating").click()
    expect(app.sentence).to_contain_text("dating?")
    app.button("Place it here").click()
    expect(app.sentence).to_contain_text("gains 29.36, which is 13% of the best")


def test_editing_blanking_adding_and_removing_rows(app):
    def row(name):
        return app.player.locator(".lines [role=row]").filter(
            has=app.page.get_by_text(name, exact=True)
        )

    app.open("data=students")
    row("A").click()
    fill_in(app, "Save", column2="", column3="88")
    expect(row("A").locator("mark")).to_have_text(["missing", "88"])
    row("B").click()
    fill_in(app, "Remove this row")
    expect(row("B")).to_have_count(0)
    app.button("Add a row").click()
    fill_in(app, "Add", column0="no", column1="no", column2="3", column3="lots")
    expect(app.alert).to_contain_text("exam score must be a plain number such as 2.5, not “lots”")
    app.button("Add a row").click()
    fill_in(app, "Add", column0="no", column1="no", column2="3", column3="40")
    expect(row("M").locator("mark")).to_have_text(["no", "no", "3", "40"])

    # The talented now have G = −80 and the rest 122: 80²/7 + 122²/7 − 42²/13.
    expect(app.player.locator(".node[data-node='']")).to_contain_text("gain 2904.88")
    app.button("Next").click()
    expect(app.sentence).to_contain_text("With your 4 edits")
    assert screen_faults(app, app.screen()) == []
