import pytest
from hypothesis import given
from hypothesis import strategies as st

from motvec.crawler import urls

BASE = "https://un.fr/dossier/page.html?x=a/b"


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("", BASE),
        ("#haut", BASE),
        ("?p=2", "https://un.fr/dossier/page.html?p=2"),
        (" ../été 1.html#a\n", "https://un.fr/%C3%A9t%C3%A9%201.html"),
        ("/%c3%a9t%c3%a9%201.html", "https://un.fr/%C3%A9t%C3%A9%201.html"),
        (
            "l%27%c3%a9t%C3%A9/a%2fb?q=%2F%27",
            "https://un.fr/dossier/l%27%C3%A9t%C3%A9/a%2Fb?q=%2F%27",
        ),
        ("/l'an?q=/&r=%2527&s=100%", "https://un.fr/l'an?q=/&r=%2527&s=100%25"),
        ("/\udce9t%E9", "https://un.fr/%E9t%E9"),
        ("//Deux.FR:443/a/./b/../%7Ec", "https://deux.fr/a/~c"),
        ("http://moi:secret@deux.fr:8080", "http://deux.fr:8080/"),
        ("http://[::1]:81/a", "http://[::1]:81/a"),
        ("a?utm_source=x&id=3&PHPSESSID=ab&fbclid=1", "https://un.fr/dossier/a?id=3"),
        ("a?sid=12&s=anticonstitutionnel", "https://un.fr/dossier/a?sid=12&s=anticonstitutionnel"),
        ("/(S(lit3py55t21z5v55))/a;jsessionid=1A", "https://un.fr/a"),
        ("/p;session-de-printemps", "https://un.fr/p;session-de-printemps"),
    ],
)
def test_one_spelling(reference, url):
    assert urls.resolve(BASE, reference) == url


@pytest.mark.parametrize(
    "reference",
    ["javascript:a()", "mailto:a@b.fr", "file:///etc", "http://[a", "http://a b/", "http://=1+1/"],
)
def test_what_is_no_web_address(reference):
    assert urls.resolve(BASE, reference) is None


@given(
    st.lists(
        st.sampled_from(
            [*"/?#@:[]%.\\ \r\n\0é\udc80", "http://", "..", "a", "%0a", "%2f", "25", "1"]
        )
    )
)
def test_any_link_gives_a_clean_address_or_none(parts):
    if url := urls.resolve(BASE, "".join(parts)):
        assert url.isascii()
        assert url.isprintable()
        assert " " not in url
        assert urls.resolve(url, "#haut") == url
        assert urls.origin_of(url) + urls.path_of(url) == url


def test_pages_of_one_kind_share_a_section():
    def sections(*paths):
        return {urls.section_of(f"https://un.fr{path}") for path in paths}

    assert sections("/2019/03/un-titre/", "/2024/11/autre.html") == {"/0/0/"}
    assert sections("/a?p=1&tri=x", "/b?tri=y&p=2") == {"/?p&tri"}
    assert sections("/fr-CA", "/fr-CA/", "/fr-CA/accueil") == {"/fr-CA/"}
    assert len(sections("/fr/a", "/en/a", "/a?lang=fr", "/a?lang=en")) == 4
