//! The shape of a record. A turn's schema is also the list of what that turn may do: other fields are dropped.

use serde_json::{Map, Value, json};

/// The fields of an object, in the order in which a model should write them.
pub type Fields = Vec<(&'static str, Field)>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Field {
    Text(TextKind),
    OneOf(Vec<String>),
    /// One of these specialists, or another described as "title: what to check".
    Specialist(Vec<String>),
    /// A whole number from 1 to 5.
    Score,
    Boolean,
    List(List),
    Object(Vec<(String, Field)>),
    /// May be null, or left out.
    Optional(Box<Field>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
    /// One to three words.
    Name,
    Title,
    Line,
    /// Paragraphs of Markdown.
    Prose,
    /// Where a quote comes from. Kept exactly as the model wrote it.
    Source,
    /// A quote or a piece of a file. Kept exactly as the model wrote it, and may be empty.
    Verbatim,
    /// A question for the user, which pauses the debate.
    Question,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct List {
    pub item: Box<Field>,
    /// Whether a reply may leave the list out, which counts as an empty one.
    pub may_be_missing: bool,
    description: Option<String>,
    /// The fewest and most items that a small model is allowed to write.
    small_model_items: (usize, usize),
}

/// Whom a JSON Schema is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    AnyModel,
    /// Its server enforces the schema, and without bounds it would run on for ever.
    SmallModel,
}

impl Field {
    pub const LINE: Field = Field::Text(TextKind::Line);
    pub const TITLE: Field = Field::Text(TextKind::Title);
    pub const PROSE: Field = Field::Text(TextKind::Prose);
    pub const VERBATIM: Field = Field::Text(TextKind::Verbatim);

    pub fn one_of(names: impl IntoIterator<Item = impl ToString>) -> Self {
        Field::OneOf(names.into_iter().map(|name| name.to_string()).collect())
    }

    /// `None` when there is nothing to choose from.
    pub fn one_of_any(names: impl IntoIterator<Item = impl ToString>) -> Option<Self> {
        let mut names = names.into_iter().peekable();
        names.peek()?;
        Some(Self::one_of(names))
    }

    pub fn object(fields: impl IntoIterator<Item = (impl ToString, Field)>) -> Self {
        Field::Object(fields.into_iter().map(|(name, field)| (name.to_string(), field)).collect())
    }

    /// A list that may well be empty.
    pub fn list(item: Field) -> Self {
        Field::List(List::of(item))
    }

    /// A list that should say something.
    pub fn filled_list(item: Field) -> Self {
        Field::List(List::of(item).for_small_models(1, 2))
    }

    pub fn optional(self) -> Self {
        Field::Optional(Box::new(self))
    }

    /// The whole reply as one object, for a provider to enforce.
    pub fn with_prose(&self) -> Self {
        Field::object([("prose", Field::PROSE), ("record", self.clone())])
    }

    pub fn json(&self) -> Value {
        self.json_for(Audience::AnyModel)
    }

    /// With bounds on every text and list.
    pub fn bounded_json(&self) -> Value {
        self.json_for(Audience::SmallModel)
    }

    fn json_for(&self, audience: Audience) -> Value {
        match self {
            Field::Text(kind) => kind.json_for(audience),
            Field::OneOf(names) => json!({"type": "string", "enum": names}),
            Field::Specialist(names) if audience == Audience::SmallModel => json!({"type": "string", "enum": names}),
            Field::Specialist(_) => {
                json!({"type": "string", "description": "The name of one on call, or \"title: what to check\""})
            }
            Field::Score => json!({"type": "integer", "enum": [1, 2, 3, 4, 5]}),
            Field::Boolean => json!({"type": "boolean"}),
            Field::List(list) => list.json_for(audience),
            Field::Object(fields) => {
                let properties: Map<String, Value> =
                    fields.iter().map(|(name, field)| (name.clone(), field.json_for(audience))).collect();
                // Strict providers demand that every field is required and that no other is allowed.
                let required: Vec<&String> = properties.keys().collect();
                json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
            }
            Field::Optional(field) => match **field {
                // A small model asks at random, and each question would stop the run.
                Field::Text(TextKind::Question) if audience == Audience::SmallModel => json!({"type": "null"}),
                Field::Text(kind) => {
                    let mut schema = kind.json_for(audience);
                    schema["type"] = json!(["string", "null"]);
                    schema
                }
                // Anthropic rejects an `enum` beside a list of types.
                _ => json!({"anyOf": [field.json_for(audience), {"type": "null"}]}),
            },
        }
    }
}

impl TextKind {
    fn json_for(self, audience: Audience) -> Value {
        let longest = match self {
            TextKind::Name => 24,
            TextKind::Title | TextKind::Source => 70,
            TextKind::Line | TextKind::Verbatim | TextKind::Question => 160,
            TextKind::Prose => 500,
        };
        match audience {
            Audience::AnyModel => json!({"type": "string"}),
            Audience::SmallModel => json!({"type": "string", "minLength": 4, "maxLength": longest}),
        }
    }
}

impl List {
    pub fn of(item: Field) -> Self {
        Self { item: Box::new(item), may_be_missing: false, description: None, small_model_items: (0, 2) }
    }

    pub fn or_missing(self) -> Self {
        Self { may_be_missing: true, ..self }
    }

    pub fn described(self, description: String) -> Self {
        Self { description: Some(description), ..self }
    }

    pub fn for_small_models(self, fewest: usize, most: usize) -> Self {
        Self { small_model_items: (fewest, most), ..self }
    }

    fn json_for(&self, audience: Audience) -> Value {
        let mut schema = json!({"type": "array", "items": self.item.json_for(audience)});
        if let Some(description) = &self.description {
            schema["description"] = description.as_str().into();
        }
        if audience == Audience::SmallModel {
            schema["minItems"] = self.small_model_items.0.into();
            schema["maxItems"] = self.small_model_items.1.into();
        }
        schema
    }
}
