"""Words that tell what a cell is for. All are in lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MISSING = _words("na n/a n.a. nan -nan #n/a #na #nv <na> null . - – — −") | {""}

# Labels that belong together, so that one above the others is an observation and not their name.
FAMILIES = tuple(
    _words(family)
    for family in (
        *("h t", "w l", "w l d", "y n", "t f", "s f", "m f", "head heads tail tails", "yes no maybe"),
        *("true false", "success failure", "win won loss lose lost draw", "water land", "pass fail"),
        *("male female", "ja nein", "oui non", "sí si no", "kopf zahl", "pile face", "表 裏", "是 否"),
        *("正 反", "正面 反面", "はい いいえ", "예 아니오", "앞 뒤", "成功 失敗 失败", "low medium high"),
        "red green blue yellow orange purple brown black white pink grey gray",
    )
)

COLUMN_NAMES = _words(
    """x y id name label value values data result results outcome outcomes answer response observation obs
    category class group type kind level grade rating status state choice vote party candidate colour color
    sex gender species dose treatment condition coin toss tosses flip flips side trial passed survived
    length height weight mass age size speed score count number amount price measurement temperature
    country city region brand flavour flavor fruit animal pet weather day month date time team winner
    ergebnis antwort farbe gruppe wurf résultat réponse couleur groupe resultado respuesta grupo risultato
    結果 结果 回答 答案 色 颜色 顏色 性別 性别 类别 種類 결과 응답 성별 результат ответ"""
)

TOTALS = _words(
    """total totals subtotal sum summe gesamt insgesamt somme suma totale totaal итого всего
    合計 合计 総計 总计 總計 小計 小计 計 합계 총계 σ ∑"""
) | {"grand total"}
STATISTICS = _words("mean average avg median sd stdev std min max count n mittelwert moyenne media 平均 평균")

REMARK = re.compile(
    r"(?:#|\*+|//|%) |#$|#[a-z]+ |\(?\d+ (?:rows?|records?)\b|©|"
    r"(?:sources?|notes?|quelle|fuente|出典|注|来源|备注|출처)\s*[:：]|(?:exported|generated|downloaded) ",
    re.IGNORECASE,
)

# A failed attempt at a number, such as "about 2", "1.5kg" or "#DIV/0!".
NEARLY_A_NUMBER = re.compile(
    r"(?:about|approx|around|ca|circa|over|under|less than|more than)\W*\d.*|\W*\d[\d\W]*[^\W\d]{0,3}[\d\W]*|"
    r"\d{4}-\d\d-\d\d.*|[-+]?inf(?:inity)?|#.+[!?]|\?+|zero|one|two|three|four|five|six|seven|eight|nine|ten",
    re.IGNORECASE,
)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def one_family(labels: set[str]) -> bool:
    return bool(labels) and any(labels <= family for family in FAMILIES)
