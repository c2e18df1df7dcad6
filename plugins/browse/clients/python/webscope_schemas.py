"""The arguments of each operation, as LangChain and CrewAI take them."""

from typing import Literal

from pydantic import BaseModel, Field


class Snapshot(BaseModel):
    pass


class Navigate(BaseModel):
    url: str


class Click(BaseModel):
    ref: int = Field(description="The number in the grid")


class Type(Click):
    text: str


class Select(Click):
    value: str


class Press(BaseModel):
    key: str


class Scroll(BaseModel):
    direction: Literal["up", "down", "top"] = "down"
    amount: int = Field(default=1, description="Screens")


class Evaluate(BaseModel):
    script: str


class Find(BaseModel):
    query: str


SCHEMAS: dict[str, type[BaseModel]] = {
    schema.__name__.lower(): schema
    for schema in (Navigate, Click, Type, Select, Press, Scroll, Snapshot, Evaluate, Find)
}
