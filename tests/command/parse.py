"""Reads one of readprofile's formats with a real parser, and prints "name ticks percent" rows."""
import csv
import io
import json
import re
import sys
import xml.etree.ElementTree as xml

SVG = "{http://www.w3.org/2000/svg}"


def from_json(text):
    return [(row["name"], row["ticks"], row["percent"]) for row in json.loads(text)["symbols"]]


def from_csv(text):
    rows = csv.DictReader(io.StringIO(text), strict=True)
    return [(row["name"], row["ticks"], row["percent"]) for row in rows]


def from_svg(text):
    rows = []
    for group in xml.fromstring(text).iter(SVG + "g"):
        percent, ticks = re.fullmatch(r"(.*)% \((.*)\)", group[-1].text).groups()
        rows.append((group.find(SVG + "title").text, ticks, percent))
    return rows


parser = {"json": from_json, "csv": from_csv, "svg": from_svg}[sys.argv[1]]
for name, ticks, percent in parser(sys.stdin.buffer.read().decode("utf-8")):
    print(ascii(name)[1:-1], ticks, "%.2f" % float(percent))
