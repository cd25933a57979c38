"""What a column's name suggests. Its values must then agree."""

import re
from typing import Literal

Hint = Literal[
    "class",
    "maybe_class",
    "grade",
    "id",
    "maybe_id",
    "date",
    "event",
    "latitude",
    "longitude",
    "hour",
    "month",
    "weekday",
    "direction",
    "duration",
    "category",
]

_CLASS = r"truth|class|classes|label|labels|species|target|cluster"
_CATEGORY = (
    r"region|gender|sex|channel|type|kind|category|group|segment|status|marital|race|ethnicity"
    r"|religion|nationality|language|country|state|province|county|district|city|town|zone|site"
    r"|branch|store|shop|department|dept|sector|industry|occupation|job|brand|colou?r|party"
    r"|method|mode|origin|source|treatment|code|geschlecht|sexe|sexo|land|kategorie|typ|tipo"
)
_PATTERNS: dict[Hint, str] = {
    "class": rf"(?:(?:true|known|ground|actual|class|target) )?(?:{_CLASS})(?: id| name| no)?"
    r"|klasse|classe|clase|y true",
    "maybe_class": r"group|category|type|variety|cultivar|diagnosis|outcome|segment"
    rf"|\w+ (?:{_CLASS})(?: id| name| no)?",
    "grade": r"quality",
    "id": r"(?:.* )?(?:id|uuid|key|code|zip|zipcode|postcode|postal|plz|cep|phone|telephone|sku"
    r"|isbn|ean|iban|ssn|fips)|id .*|unnamed 0|idx|row|rownames?|obs"
    r"|(?:.* )?(?:customer|cust|client|user|member|employee|order|invoice|account|acct|product"
    r"|item|store|shop|row|record|case|sample|subject|patient|student|respondent|serial|ticket"
    r"|transaction|policy|card|phone|kunden) ?(?:id|no|nr|num|number|nummer)",
    # Such as "storeid", but also "lipid".
    "maybe_id": r"(?:.* )?(?:index|no|nr|number|num)|\w+id|",
    "date": r"(?:.* )?(?:date|datum|timestamp)|date .*|year|jahr|année",
    "event": r"opened|closed|created|updated|joined|born|dob|day|start|end|.* (?:at|on)",
    "latitude": r"(?:.* )?(?:lat|latitude|latitud|breitengrad)(?: .*)?",
    "longitude": r"(?:.* )?(?:lon|lng|longitude|longitud|längengrad)(?: .*)?"
    r"|(?:.* )?long(?: deg\w*| dd)?",
    "hour": r"(?!.*\bper )(?:.* )?(?:hour|stunde|heure|hora)|hr|.*\b(?:hour|time) of (?:the )?day.*"
    r"|hour(?! per) .*|uhrzeit",
    "month": r"(?!.*\bper )(?:\w*[^s ] )?(?:month|monat|mois|mes)|month of .*",
    "weekday": r"(?:.* )?(?:weekday|dow|day ?of ?(?:the )?week|wochentag)",
    "direction": r".*\b(?:direction|dir|heading|bearing|azimuth|angle|aspect|hue|course)\b.*",
    "duration": r".*\b(?:duration|elapsed|length|pace|lap|spent|taken|talk|wait\w*|race)\b.*",
    "category": rf"(?!.*\b(?:per|of|n|num|number|count) )(?:\w+ ){{0,2}}(?:{_CATEGORY})(?: cd)?",
}
# These go by the thing that the name is about: "years in job" is about years, not about a job.
_BY_SUBJECT = ("id", "date", "hour", "month", "direction", "category")
_QUALIFIER = re.compile(r" (?:in|on|to|at|by|from|since|last|of(?! (?:the )?day)) .*")
_COMPILED = {hint: re.compile(pattern) for hint, pattern in _PATTERNS.items()}


def hints(name: str) -> frozenset[Hint]:
    # CustomerID, customer_id and Customer-Id all give "customer id".
    words = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    subject = _QUALIFIER.sub("", words)
    return frozenset(
        hint
        for hint, pattern in _COMPILED.items()
        if pattern.fullmatch(subject if hint in _BY_SUBJECT else words)
    )
