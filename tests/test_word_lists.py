"""Word lists, frequency lists and tag tables, as people and spreadsheets save them."""

import pytest

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.vectors.wordlists import read_tags, read_word_list


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "list.txt").write_bytes(text.encode())
        return tmp_path / "list.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "no\ncafé\nNA\n",
        "\ufeffWord\r\nno\r\ncafe\u0301\r\n\r\nNA",
        "My word list\n\nno\rcafé \r\u200fNA\nno\n",
        '"no"\n"café"\n"NA"\n',
        "word,\nno,\n,\ncafé,\nNA,\n",
        "# from the news\n1\tno\n2\tcafé\n3\tNA\n",
        "word;rank\nNA;30\nno;4\ncafé;9\n",
        "word,frequency_rank\nNA,30\nno,4\ncafé,9\n",
        "NA 3\nno 1\ncafé 2\n",
        "no,1\ncafé,70\nNA,5000\n",
        "Wort;Rang\ncafé;20\nNA;31\nno;12\n",
        "X,no\nX,café\nX,NA\n",
        "w1,no\nw2,café\nw3,NA\n",
        "word,pos\nno,DET\ncafé,NOUN\nNA,X\n",
    ],
)
def test_word_lists(saved, text):
    assert read_word_list(saved(text)) == (["no", "café", "NA"], None)


def test_phrases_and_signs_are_entries(saved):
    entries = ["New York", "the", "#", "ice cream", "#tag", '"', ",", ":", "null", "1999", "word", "it's"]
    assert read_word_list(saved("\n".join(entries))).words == entries


@pytest.mark.parametrize(
    "text",
    [
        "the 1234567\nnew york 4500\n# 300\nnull 12\n",
        "new york 4500\nthe 1234567\n# 300\nnull 12\n",
        "null\t12\nthe\t1234567\n#\t300\nnew york\t4500\n",
        "1234567 the\n   4500 new york\n    300 #\n     12 null\n",
        'Word,Count\nthe,"1,234,567"\nnew york,"4,500"\n#,300\nnull,12\nTotal,"1,239,379"\n',
        "sep=;\nListe;\n;\nWort;Häufigkeit\nthe;1.234.567\nnew york;4.500\n#;300\nnull;12\n",
        "\tthe\t1\u202f234\u202f567\t\n\tnew york\t4 500\t\n\t#\t300\t\n\tnull\t12\t\n",
        "Rank,Word,PoS,Freq,Spread\n1,the,D,1.234567e6,.9\n"
        "2,new york,N,4000,.5\n3,new york,X,500,.1\n4,#,X,300,0\n5,null,N,12,0",
        '"word" "n"\n"1" "the" 1234567\n"2" "new york" 4500\n"3" "#" 300\n"4" "null" 12\n',
        'word,count,note\nthe,1234567,"an\narticle"\n"new\nyork",4500,\n#,300,\nnull,12,\n',
        "word,freq_rank,hits\nnull,4,12\nthe,1,1234567\n#,3,300\nnew york,2,4500\n",
        "1,the,1234567\n2,new york,4500\n3,#,300\n4,null,12\n",
    ],
)
def test_frequency_lists(saved, text):
    words, counts = read_word_list(saved(text))
    assert (words, counts.tolist()) == (["the", "new york", "#", "null"], [1234567, 4500, 300, 12])


def test_a_lone_quote_is_a_word(saved):
    assert read_word_list(saved('a,9\n",7\nb,5\n')).words == ["a", '"', "b"]
    assert read_word_list(saved('"a,9\nb,7\nc",5\n')).words == ['"a', "b", 'c"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("word,count\n", "holds no words"),
        ("a,5\nb,n/a\nc,3\n", "line 2: 'n/a' is not a number"),
        ("the,\nb,7\nc,3\n", "line 1: 'the' has no number"),
        ("the\nb 7\nc 3\n", "line 1: 'the' has no number"),
        ("the,many\nb,7\nc,3\n", "line 1: 'many' is not a number"),
        ("the,about 12\nb,7\nc,3\n", "line 1: 'about 12' is not a number"),
        ("word,frequency_rank\n", "holds no words"),
        ("the,12x\nb,7\nc,3\n", "line 1: '12x' is not a number"),
        ("the,#N/A\nb,7\nc,3\n", "line 1: '#N/A' is not a number"),
        ("word,length\nthe,3\nhouse,5\nwalk,4\n", "could hold counts, ranks or something else"),
        ("".join(f"{'x' * i},{i * 37 % 100}\n" for i in range(1, 50)), "could hold counts, ranks"),
        ("a;1.5\nb;2,5\nc;3\n", "line 2: '2,5' is not written like the other numbers"),
        ("a,5\nb,1,234\nc,3\n", "line 2: has more cells"),
        ("a -5\nb -7\n", "line 1: -5 cannot be a frequency"),
        ("a 9 4\nb 7 7\nc 2 1\n", "2 columns of numbers"),
        ("the cat sat on the mat\n", "running text"),
        ("a\n" + "b" * 1001, "line 2: has a word of over"),
        ("a b " * 50_000, "line 1: has 100,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_word_list(saved(text))


CONLLU = """# text = walk " walk du
1\twalk\twalk\tVERB\t_\tMood=Imp\t0\troot\t_\t_
2\t"\t"\t_\t_\t_\t1\tpunct\t_\t_
3\twalk\twalk\tNOUN\t_\t_\t1\tobj\t_\t_

1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_
1\tכֶּלֶב\tכלב\tNOUN\t_\t_\t0\troot\t_\t_
"""


@pytest.mark.parametrize(
    "text",
    [
        CONLLU,
        "walk VERB\nwalk NOUN\nכלב NOUN\n",
        'Word,Tag\nwalk,"VERB, NOUN"\nכלב,NOUN\n',
        "walk\tVERB|NOUN\nכלב\tNOUN\n",
        "Tags;;\nPOS;Lemma;Form\nVERB;x;walk\nNOUN;x;walk\nNOUN;y;כלב\n;;untagged\n",
    ],
)
def test_tags(saved, text):
    assert read_tags(saved(text)) == {"walk": {"VERB", "NOUN"}, "כלב": {"NOUN"}}


def test_a_list_without_tags_is_refused(saved):
    with pytest.raises(InputError, match="holds no tags"):
        read_tags(saved("walk\ntalk\n"))
