import pytest

from motvec.crawler.parse import sitemaps

A, B = "https://un.fr/a?x=1&amp;y=2", "https://un.fr/b"


@pytest.mark.parametrize(
    "sitemap",
    [
        f"<urlset><url><loc>{A}</loc><image:loc>/i</image:loc></url><url><loc>{B}</loc></url>",
        f"<sm:urlset><sm:loc>{A}</sm:loc><image:loc>/i</image:loc><sm:loc>{B}</sm:loc>",
        f'<rss><atom:link href="/rss"/><item><link>{A}</link></item><link><![CDATA[{B}]]></link>',
        f"<rdf:RDF><item><link>{A}</link></item><item><link>{B}</link></item></rdf:RDF>",
        f"""<feed><link href="/" rel=self/><link href="{A}"/><link rel='alternate' href='{B}'/>""",
    ],
)
def test_sitemaps_and_feeds_give_their_pages(sitemap):
    content = f'<?xml version="1.0"?>\n{sitemap}'.encode()
    assert list(sitemaps.locations(content)) == ["https://un.fr/a?x=1&y=2", B]
    assert not sitemaps.is_index(content)


def test_an_index_is_known_under_a_prefix():
    assert sitemaps.is_index(b"<ns0:sitemapindex><ns0:loc>/a.xml</ns0:loc></ns0:sitemapindex>")


def test_a_page_in_place_of_a_sitemap_gives_nothing():
    assert list(sitemaps.locations(b'<html><link href="/style"><a href="/a">')) == []
