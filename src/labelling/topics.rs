//! Which changes to the topics are allowed, where topics come from, and the seeds that they add up to.

use super::refusal::{Answer, Cause};
use super::store::{Change, Ledger, NO_TOPIC_ID, Topic, TopicEdit, TopicId};
use crate::files::means_missing;
use crate::files::table::FORMULA_STARTS;
use crate::labels::{NO_TOPIC, means_no_topic};
use crate::text::{Seeds, built_in_lexicon};
use crate::wording::{excerpt, is_unprintable, on_one_line};

const MOST_TOPICS: usize = 200;
const LONGEST_NAME: usize = 60;
/// These would split the name in a table or a seeds file.
const SEPARATORS: [char; 8] = ['|', '｜', ',', '，', ';', '；', ':', '：'];

/// New topics get ids. With `joins`, one whose name is taken adds its seeds to that topic.
pub fn add(ledger: &Ledger, topics: Vec<Topic>, joins: bool) -> Answer<Change> {
    let (mut added, mut last_id) = (Vec::<Topic>::new(), ledger.last_topic_id);
    for topic in topics {
        let name = if joins && topic.name == NO_TOPIC { topic.name } else { checked_name(&topic.name)? };
        let id = match ledger.topics.iter().chain(&added).find(|other| is_same_name(&other.name, &name)) {
            Some(other) if joins => other.id,
            Some(_) => return Err(Cause::NameTaken.with(name)),
            None => last_id + 1,
        };
        last_id = last_id.max(id);
        let (definition, seeds) = (plain_line(&topic.definition), checked_seeds(&topic.seeds)?);
        added.push(Topic { id, name, definition, seeds, built_in: topic.built_in });
        if ledger.real_topics().len() + (last_id - ledger.last_topic_id) as usize > MOST_TOPICS {
            return Err(Cause::TooManyTopics.with(MOST_TOPICS));
        }
    }
    Ok(Change::AddTopics(added))
}

pub fn edit(ledger: &Ledger, edit: &TopicEdit) -> Answer<Change> {
    let id = if edit.name.is_some() { real_topic(ledger, edit.id)? } else { any_topic(ledger, edit.id)? };
    let name = edit.name.as_deref().map(checked_name).transpose()?;
    if let Some(name) = &name
        && ledger.topics.iter().any(|other| other.id != id && is_same_name(&other.name, name))
    {
        return Err(Cause::NameTaken.with(name));
    }
    let seeds = edit.seeds.as_deref().map(checked_seeds).transpose()?;
    Ok(Change::EditTopic(TopicEdit { id, name, definition: edit.definition.as_deref().map(plain_line), seeds }))
}

pub fn merge(ledger: &Ledger, from: TopicId, into: TopicId) -> Answer<Change> {
    if from == into {
        return Err(Cause::BadRequest.with("a topic cannot be merged into itself"));
    }
    Ok(Change::MergeTopics { from: real_topic(ledger, from)?, into: any_topic(ledger, into)? })
}

pub fn delete(ledger: &Ledger, id: TopicId) -> Answer<Change> {
    real_topic(ledger, id).map(Change::DeleteTopic)
}

fn any_topic(ledger: &Ledger, id: TopicId) -> Answer<TopicId> {
    ledger.topic(id).map(|topic| topic.id).ok_or(Cause::UnknownTopic.into())
}

fn real_topic(ledger: &Ledger, id: TopicId) -> Answer<TopicId> {
    if id == NO_TOPIC_ID { Err(Cause::UnknownTopic.into()) } else { any_topic(ledger, id) }
}

fn is_same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn checked_name(name: &str) -> Answer<String> {
    let name = plain_line(&name.replace('\u{200b}', ""));
    let has_fitting_length = (1..=LONGEST_NAME).contains(&name.chars().count());
    if !has_fitting_length || name.contains(SEPARATORS) || is_read_otherwise(&name) {
        return Err(Cause::BadName.with(excerpt(&name, LONGEST_NAME)));
    }
    Ok(name)
}

/// In the project's tables such a name would be split, escaped, or taken for no label.
fn is_read_otherwise(name: &str) -> bool {
    name.contains('#') || name.starts_with(FORMULA_STARTS) || means_no_topic(name) || means_missing(name)
}

fn checked_seeds(seeds: &str) -> Answer<String> {
    let seeds = plain_line(seeds);
    if !seeds.is_empty() {
        parse_words(&seeds)?;
    }
    Ok(seeds)
}

fn plain_line(text: &str) -> String {
    on_one_line(&text.replace(is_unprintable, " "))
}

/// One topic's seeds.
pub fn parse_words(seeds: &str) -> Answer<Seeds> {
    Seeds::parse(&format!("topic: {}", plain_line(seeds)), "seeds").map_err(|_| Cause::BadSeeds.into())
}

pub fn of_seeds(seeds: &Seeds) -> Vec<Topic> {
    let topic = |name: &str| Topic { name: name.into(), seeds: spelt(seeds, name), ..Topic::default() };
    seeds.topics().into_iter().map(topic).collect()
}

/// A topic's seeds as they are typed.
fn spelt(seeds: &Seeds, topic: &str) -> String {
    let mut entries = Vec::new();
    for group in seeds.groups_of(topic) {
        entries.extend(group.words.iter().map(|word| quoted(word)));
        entries.extend(group.against.iter().map(|word| format!("-{}", quoted(word))));
    }
    entries.join(" ")
}

fn quoted(word: &str) -> String {
    if word.contains([' ', ',', ';', '、', '|']) { format!("\"{word}\"") } else { word.into() }
}

/// With the definitions that the page gives them in its language.
pub fn built_in(definition_of: impl Fn(&str) -> String) -> Vec<Topic> {
    let topic = |name: &str| Topic {
        name: name.into(),
        definition: definition_of(name),
        built_in: vec![name.into()],
        ..Topic::default()
    };
    built_in_names().map(topic).collect()
}

fn built_in_names() -> impl Iterator<Item = &'static str> {
    built_in_lexicon().topics().into_iter().filter(|&name| name != NO_TOPIC)
}

/// A model that starts from the built-in one keeps all its topics, under their names. Once one is renamed, merged
/// or deleted, the others go on with the built-in words as seeds.
pub fn starts_from_built_in(ledger: &Ledger) -> bool {
    let has_any = ledger.topics.iter().any(|topic| !topic.built_in.is_empty());
    has_any && built_in_names().all(|name| ledger.topic_named(name).is_some_and(|topic| topic.built_in == [name]))
}

/// The topics as a seeds file, with their definitions as comments.
pub fn seeds_file(ledger: &Ledger) -> String {
    let takes_built_in_words = !starts_from_built_in(ledger);
    let mut text = String::new();
    for Topic { name, definition, seeds, built_in, .. } in
        ledger.topics.iter().cycle().skip(1).take(ledger.topics.len())
    {
        text += format!("# {name}  {definition}").trim_end();
        text.push('\n');
        if !seeds.is_empty() {
            text += &format!("{name}: {seeds}\n");
        }
        for origin in built_in.iter().filter(|_| takes_built_in_words) {
            text += &format!("# built-in words · 内置词表\n{name}: {}\n", spelt(built_in_lexicon(), origin));
        }
    }
    text
}

/// `None` if no topic has any.
pub fn seeds(ledger: &Ledger) -> Option<Seeds> {
    Seeds::parse(&seeds_file(ledger), "seeds.txt").ok()
}
