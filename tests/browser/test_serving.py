"""Where the server can be reached."""

from urllib.parse import urlsplit

from support.browser_numbers import check_numbers
from support.browser_reference import Reference
from support.server import accepts_connections, serving


def test_it_listens_on_this_computer_only(server):
    port = urlsplit(server).port
    assert accepts_connections("127.0.0.1", port)
    # A server on every interface would answer at this other loopback address too.
    assert not accepts_connections("127.0.0.2", port)


def test_it_works_under_a_base_path(new_tab):
    with serving(STREAMLIT_SERVER_BASE_URL_PATH="course/boosting") as server:
        app = new_tab(f"{server}/course/boosting").open("data=students")
        app.button("3").click()
        app.expect_place(round=3)
        app.type_setting("eta", 0.2)
        app.expect_address(eta=0.2, round=3)
        check_numbers(app.screen(), Reference("students", eta=0.2))

        paths = [
            urlsplit(url).path for url in [app.page.url, *app.traffic] if url.startswith("http")
        ]
        assert any(path.startswith("/course/boosting/player/scenes/") for path in paths)
        assert [path for path in paths if not path.startswith("/course/boosting")] == []
        app.page.close()
