"""Random Terraform expressions, mostly well typed, for `differential.py`."""

import json
import random
from collections.abc import Callable

# Stands for a string that is known after apply.
UNKNOWN = "__unknown__"

STRINGS = [
    *["", "a", "b", "ab", "Hello World", " x ", "a,b,,c", "1", "-2", "1.50", "1e3", "true"],
    *["false", "0", "é", "ß", "ǆ", "日本語", "👩‍👩‍👧", "क्षि", "a\nb", "a\r\n", "\ta", "<&>", "a/b/../c/"],
    *["/", "ff", "Zz", "aGk=", "a b+c%", "$1", "k", "x-y_z.w", " 1", "0x10", "Inf", "ﬁ", "İ"],
]
NUMBERS = [
    *["0", "1", "2", "3", "-1", "-2", "5", "8", "10", "16", "255", "0.5", "-1.5", "0.1", "2.5"],
    *["1e6", "1e21", "1e-7", "123456.789", "9007199254740993", "18446744073709551616", "(1/3)"],
]
KEYS = ["a", "b", "c", "k"]
TYPES = [
    *["string", "number", "bool", "any", "list(string)", "list(number)", "list(any)", "set(any)"],
    *["set(string)", "map(string)", "map(any)", "map(list(string))", "tuple([string, number])"],
    *["object({a = string})", "object({a = any, b = optional(number, 1)})", "list(map(any))"],
    *["list(object({a = optional(string)}))", "map(object({a = any}))", "list(list(any))"],
]
PREFIXES = [
    *["10.0.0.0/8", "10.1.2.3/24", "0.0.0.0/0", "0.0.0.0/8", "255.255.255.0/24", "10.0.0.1/32"],
    *["fd00::/48", "::/0", "2001:db8::1/127", "::ffff:1.2.3.0/120", "10.0.0/8", "01.2.3.4/016"],
]
TIMES = [
    *["2024-02-29T23:59:59Z", "1999-12-31T00:00:00.5-08:30", "0001-01-01T12:00:00+00:00"],
    *["2023-02-29T00:00:00Z", "2024-01-01", "2024-01-01t00:00:00z", "2024-06-01T1:02:03Z"],
    *["2024-06-01T01:02:60Z", "2024-06-01T01:02:03,5Z", "2024-06-01T01:02:03+24:00"],
]
# Text of each of these kinds is a few of its fragments in a row.
FRAGMENTS = {
    "duration": ["1h", "-", "30m", "1.5s", ".5h", "0", "1d", "999ms", "2µs", "8760h", "+"],
    "date": ["YYYY", "YY", "M", "MMM", "DD", "EEE", "h", "HH", "AA", "aa", "mm", "s", "Z", "ZZZ",
             "-", " ", ":", "'", "'T'", "''"],
    "regex": ["a", "b", ".", "*", "+", "?", "(", ")", "(a)", "(.)", "(?:b)", "(?P<n>.)", "(?<m>a)",
              "[a-c]", "[^a]", r"[\w-.]", "[[:upper:]]", "[]a]", r"\d", r"\w", r"\s", r"\b", r"\pL",
              r"\Q.\E", r"\.", r"\1", "^", "$", "|", "{2}", "{1,}", "{,2}", "{", "(?i)", "(?s)"],
    "replacement": ["$1", "${1}", "$n", "$0", "$$", "$", "x", "-", "${n}", "$2"],
    "json": ["{", "}", "[", "]", '"a"', ":", ",", "1", "-0.0", "1e2", "null", "true", " ", "[1]",
             '{"a":1}', '"\\u00e9"'],
    "yaml": ["a: ", "b:", "- ", "\n", "\n  ", "\n- ", "1", "x", "no", "~", " ", "[", "]", ", ", "{",
             "}", "'q'", '"d"', "|\n  t", ">-\n  t\n  u", "&r ", "*r", " #c", "0o7", "0xF", "1_0",
             "-.5", "2001-1-2", "!!str ", "!!int ", "---\n", "<<: ", "\t", "? ", "@", "%", ":"],
    "csv": ["a", "b", ",", ",", "\n", "\n", "\r\n", '"', '"x"', '""', " "],
    "prose": ["word ", "longer-words-here ", "some more of them " * 3, " ", "\n", "\n", "é", '"'],
}  # fmt: skip
CHARSETS = ["UTF-8", "UTF-16", "utf-16le", "latin1", "US-ASCII", "ascii", "GBK", "EUC-JP", "KOI8-R",
            "ISO-8859-15", "windows-1251", "utf8", "IBM437"]  # fmt: skip

# For each kind of result, forms whose `<kind>` holes are filled in turn.
FORMS = {
    "string": """
        upper(<string>); lower(<string>); title(<string>); strrev(<string>); chomp(<string>);
        trimspace(<string>); trim(<string>, <string>); trimprefix(<string>, <string>);
        trimsuffix(<string>, <string>); substr(<string>, <small>, <small>);
        indent(<small>, <string>); join(<string>, <strings>); join(",", <strings>, <list>);
        replace(<string>, <string>, <string>); replace(<string>, "/${<regex>}/", <replacement>);
        format(<verb>, <any>); format(<verb>, <number>); format(<verb>, <number>);
        format("a${<verb>}${<verb>}", <string>, <number>); jsonencode(<any>); yamlencode(<any>);
        yamlencode(<prose>); yamlencode({(<prose>) = [<prose>, <any>]}); base64encode(<string>);
        base64decode(<string>); urlencode(<string>); md5(<string>); base64sha256(<string>);
        uuidv5("dns", <string>); basename(<string>); dirname(<string>); tostring(<any>);
        textencodebase64(<string>, <charset>); textdecodebase64(base64encode(<string>), <charset>);
        cidrhost(<prefix>, <number>); cidrnetmask(<prefix>); cidrsubnet(<prefix>, <small>, <number>);
        formatdate(<date>, <time>); timeadd(<time>, <duration>); "x${<any>}"; "${<any>}";
        " a ${~ <string> ~} b"; "%{ if <bool> }y%{ else ~} n%{ endif }";
        "%{ for k, v in <collection> }${k}=${v},%{ endfor }"; coalesce(<string>, <string>)
    """,
    "number": """
        (<number> + <number>); (<number> - <number>); (<number> * <number>); (<number> / <number>);
        (<number> % <number>); (-<number>); abs(<number>); ceil(<number>); floor(<number>);
        signum(<number>); max(<number>, <number>); min(<numbers>...); pow(<number>, <small>);
        pow(<small>, <number>); log(<number>, <number>); parseint(<string>, <number>);
        sum(<numbers>); length(<any>); length(<collection>); index(<list>, <any>); tonumber(<any>);
        timecmp(<time>, <time>)
    """,
    "bool": """
        (<any> == <any>); (<list> != <list>); (<map> == <map>); (<number> < <number>);
        (<number> >= <number>); (<bool> && <bool>); (<bool> || <bool>); (!<bool>);
        contains(<list>, <any>); contains(<strings>, <string>); alltrue([<bool>, <bool>]);
        anytrue([<bool>, <bool>]); startswith(<string>, <string>); endswith(<string>, <string>);
        strcontains(<string>, <string>); can(<any>); tobool(<any>); issensitive(<any>)
    """,
    "strings": """
        split(<string>, <string>); sort(<strings>); compact(<strings>); keys(<map>);
        formatlist(<verb>, <list>); formatlist("%s-%v", <strings>, <any>); regexall(<regex>, <string>);
        cidrsubnets(<prefix>, <small>, <small>); toset(<strings>); tolist(<strings>)
    """,
    "numbers": "range(<small>); range(<number>, <small>); range(<small>, <small>, <number>); toset(<numbers>)",
    "list": """
        <strings>; <numbers>; concat(<list>, <list>); flatten([<list>, <any>]); flatten(<list>);
        slice(<list>, <small>, <small>); reverse(<list>); distinct(<list>); chunklist(<list>, <small>);
        values(<map>); tolist(<list>); toset(<list>); tolist([<map>, <map>]); toset([<list>, <list>]);
        setunion(<list>, <list>); setintersection(<list>, <list>); setsubtract(<list>, <list>);
        setproduct(<list>, <list>); coalescelist(<list>, <list>); matchkeys(<list>, <list>, <list>);
        [for v in <collection> : [v]]; [for k, v in <collection> : k if <bool>]; (<any>)[*];
        (<list>)[*].a; (<list>).*.a; csvdecode(<csv>); (<bool> ? <list> : <list>)
    """,
    "map": """
        merge(<map>, <map>); merge(<map>, <any>); merge(<list>...); zipmap(<strings>, <list>);
        tomap(<map>); tomap({a = <any>, b = <any>}); transpose({a = <strings>, b = <strings>});
        {for k, v in <collection> : k => v}; {for v in <list> : <string> => v...};
        {(<string>) = <any>}; (<bool> ? <map> : <map>)
    """,
    "any": """
        lookup(<map>, <key>); lookup(<map>, <key>, <any>); element(<list>, <small>); one(<list>);
        (<list>)[<small>]; (<map>)[<key>]; (<map>).a; coalesce(<any>, <any>); try(<any>, <any>);
        (<bool> ? <any> : <any>); convert(<any>, <type>); convert(<collection>, <type>);
        regex(<regex>, <string>); jsondecode(<json>); jsondecode(jsonencode(<any>));
        yamldecode(<yaml>); yamldecode(<yaml>); yamldecode(yamlencode(<any>)); nonsensitive(<any>)
    """,
}  # fmt: skip
UNKNOWN_TYPES = {
    "string": ["string"],
    "number": ["number"],
    "bool": ["bool"],
    "strings": ["list(string)", "set(string)"],
    "numbers": ["list(number)"],
    "list": ["tuple([string, number])", "list(object({a = string}))"],
    "map": ["map(string)", "object({a = string, b = number})"],
}


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("${", "$${").replace("%{", "%%{")


class Generator:
    def __init__(self, seed: int, unknown: float, sensitive: float) -> None:
        self.random = random.Random(seed)
        self.unknown = unknown
        self.sensitive = sensitive
        self.forms = {kind: [f.strip() for f in text.split(";")] for kind, text in FORMS.items()}

    def expression(self, only: str) -> str:
        """A form that has the text `only` in it, with its holes filled."""
        forms = [form for forms in self.forms.values() for form in forms if only in form]
        return self.fill(self.random.choice(forms), self.random.choice([0, 0, 0, 1, 1, 2]))

    def fill(self, form: str, depth: int) -> str:
        first, *rest = form.replace(" < ", " \0 ").split("<")
        holes = (part.split(">", 1) for part in rest)
        return (first + "".join(self.of(kind, depth) + text for kind, text in holes)).replace("\0", "<")

    def of(self, kind: str, depth: int) -> str:
        choose, chance = self.random.choice, self.random.random
        if kind == "collection":
            kind = choose(["list", "map"])
        if kind not in FORMS:
            return self.special(kind)
        if chance() < self.sensitive:
            return f"sensitive({self.of(kind, depth)})"
        if depth > 0 and chance() < 0.6:
            return self.fill(choose(self.forms[kind]), depth - 1)
        if kind == "any" or chance() < 0.03:
            return self.of(choose(list(UNKNOWN_TYPES)), depth) if chance() < 0.9 else "null"
        if chance() < self.unknown:
            untyped = f"jsondecode({UNKNOWN})"
            return choose([untyped, *[f"convert({untyped}, {t})" for t in UNKNOWN_TYPES[kind]] * 2])
        if chance() < 0.03:
            return f"convert(null, {choose(UNKNOWN_TYPES[kind])})"
        return self.literal(kind)

    def literal(self, kind: str) -> str:
        choose = self.random.choice
        if kind in ("string", "number", "bool"):
            return choose({"string": [*map(quote, STRINGS)], "number": NUMBERS}.get(kind, ["true", "false"]))
        count = choose([0, 1, 1, 2, 2, 3])
        element = {"strings": "string", "numbers": "number"}.get(kind) or choose(["any", "string", "number"])
        items = [self.of(element, 0) for _ in range(count)]
        if kind == "map":
            pairs = ", ".join(f"{k} = {v}" for k, v in zip(self.random.sample(KEYS, count), items, strict=True))
            return choose(["{%s}", "{%s}", "tomap({%s})"]) % pairs
        return choose(["[%s]", "[%s]", "[%s]", "tolist([%s])", "toset([%s])"]) % ", ".join(items)

    def special(self, kind: str) -> str:
        choose = self.random.choice
        if kind in FRAGMENTS:
            longest = 9 if kind in ("yaml", "csv", "prose") else 4
            return quote("".join(self.random.choices(FRAGMENTS[kind], k=self.random.randint(1, longest))))
        makers: dict[str, Callable[[], str]] = {
            "small": lambda: choose(["0", "1", "1", "2", "2", "3", "-1", "-2", "8", "0.5"]),
            "key": lambda: quote(choose(KEYS)) if self.random.random() < 0.8 else self.of("string", 0),
            "type": lambda: choose(TYPES),
            "prefix": lambda: quote(choose(PREFIXES)),
            "time": lambda: quote(choose(TIMES[:3] * 4 + TIMES)),
            "charset": lambda: quote(choose(CHARSETS)),
            "verb": self.verb,
        }
        return makers[kind]()

    def verb(self) -> str:
        choose = self.random.choice
        flags = "".join(self.random.sample("0#-+ ", choose([0, 0, 1, 1, 2])))
        size = choose(["", "", "7", "12"]) + choose(["", "", "", ".", ".0", ".2", ".20"])
        return quote(f"%{flags}{size}{choose(['', '', '', '[1]'])}{choose('vvssddqtbxXoeEffgG')}")
