import pytest

from inspector.core.text import one_line
from inspector.sharing.masking import MASK, Masker

# Made up, and in pieces so that no scanner takes them for real.
BODY = "q7Zx2Lw9Kp4Vn8Rt3Ys6Bd1Fg5Hj0McXuE2a"
SECRETS = [
    ("use {} now", "ghp" + f"_{BODY}"),
    ("use {} now", "sk-" + "ant-api03-" + "abcdefghij" * 5),
    ("use {} now", "AKIA" + "QWERTYUIOPASDFGH"),
    ("use {} now", "xox" + "b-1234567890-1234567890-abcdefghijklmnop"),
    ("use {} now", "eyJ" + "hbGciOiJub25lIn0.eyJzdWIiOiJ4In0.signatureofthetoken"),
    ("use {} now", BODY),
    ("use {} now", "9f86d081884c7d659a2feaa0c55ad015"),
    ("psql postgres://shop:{}@db/shop", "plumtree"),
    ("psql postgres://shop:{}@db/shop", "pl@m.tree!"),
    ("DB_PASSWORD={} make", "plumtree"),
    ('{{"apiKey": "{}"}}', "plum tree grove"),
    ("STRIPE_KEY='{}' make", "plumtree"),
    ("deploy --token {} now", "plumtree"),
    ("the password is {} for now", "plumtree42"),
    ("curl -H 'Authorization: Basic {}' x", "cGx1bTp0cmVl"),
    ("curl -u shop:{} x", "plumtree"),
    ("curl x/?sig={}&a=1", "plumtree"),
    ("mysql -u root -p{} shop", "plumtree"),
    ("-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END", "MIIEowIBAAKCAQEA\nabcdefgh"),
]


@pytest.mark.parametrize(("place", "secret"), SECRETS)
def test_no_piece_of_a_secret_survives_wherever_it_is_cut(place, secret):
    text = place.format(secret)
    mask, before = Masker([text]), one_line(text[: text.index(secret)])
    for limit in range(len(before) + 3, len(text) + 2):
        masked = mask(one_line(text, limit))
        shown, _, rest = masked.partition(MASK)
        assert MASK in masked and before.startswith(shown.rstrip()), masked
        assert text.replace("\n", " ").endswith(rest) or rest.endswith("…")
        assert not any(secret[at : at + 4] in rest for at in range(len(secret) - 3)), masked


def test_a_secret_is_masked_where_nothing_marks_it():
    mask = Masker(["1\tDB_PASSWORD=plumtree42"])
    assert mask("Bash ./login plumtree42") == f"Bash ./login {MASK}"
    assert mask("Bash ./login plumt…") == f"Bash ./login {MASK}…"


@pytest.mark.parametrize(
    "text",
    [
        "Read src/components/UserProfileSettingsPanel/useOAuth2Callback.tsx",
        "Bash pytest tests/test_tokens.py -k 'password and reset' --max-tokens=5",
        "Read /tmp/0199aaaa-1b2c-7d3e-8f4a-5b6c7d8e9f01/notes.md",
        "The token is refreshed by form.password in https://example.com:8080/a@b",
        "Read src/home/page.tsx and app/Users/list.ts",
    ],
)
def test_ordinary_text_is_left(text):
    assert Masker([text, "password = form.password", BODY])(text) == text


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("cat /home/ada/x", "cat ~/x"),
        ("cd /Users/ada.l/x", "cd ~/x"),
        (r"type C:\Users\Ada Lovelace\x", r"type ~\x"),
        ("Read C:/Users/ada/x", "Read ~/x"),
        ("ls /mnt/c/Users/ada", "ls ~"),
        ("/home/ada/.claude/projects/-home-ada-shop/x", "~/.claude/projects/~-shop/x"),
    ],
)
def test_any_home_folder_is_shortened(text, short, home):
    assert Masker([])(f"{text} {home}/y") == f"{short} ~/y"
