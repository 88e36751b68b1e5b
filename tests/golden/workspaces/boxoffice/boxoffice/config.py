from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

settings = ConfigParser()
settings.read(ROOT / "boxoffice.ini")
