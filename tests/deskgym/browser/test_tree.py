from deskgym.browser.tree import compact

TREE = """\
- generic [active] [ref=e1]:
  - list "Mail" [ref=e2]:
    - generic [ref=e3]:
      - generic [ref=e4]: Ann Lee
      - link "Prices" [ref=e5] [cursor=pointer]:
        - generic [aria-hidden] [ref=e6]:
          - text: Prices
        - /url: 12/
    - generic [ref=e7] [cursor=pointer]: Show more
  - button "Send" [ref=e8]"""


def test_a_compact_tree_keeps_every_control_text_and_level_that_means_something():
    assert compact(TREE).split("\n") == [
        '- list "Mail" [ref=e2]:',
        " - text: Ann Lee",
        ' - link "Prices" [ref=e5]:',
        "  - /url: 12/",
        " - generic [ref=e7] [cursor=pointer]: Show more",
        '- button "Send" [ref=e8]',
    ]
