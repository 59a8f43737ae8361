//! A Python value as JSON text. Unlike `json.dumps`, this says where a fault is, and turns no key into a string.

use std::fmt::Display;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use schemacomp::runtime::{Error, MAX_BYTES, MAX_DEPTH};

use crate::error::raise;

pub fn text_of(value: &Bound<'_, PyAny>, argument: &str) -> PyResult<String> {
    let mut text = Vec::new();
    write(value, 0, &mut text).map_err(|error| raise(argument, error))?;
    Ok(String::from_utf8(text).expect("JSON text is UTF-8"))
}

fn write(value: &Bound<'_, PyAny>, depth: usize, text: &mut Vec<u8>) -> Result<(), Error> {
    if let Ok(string) = value.cast::<PyString>() {
        serde_json::to_writer(&mut *text, unicode(string)?).map_err(here)?;
    } else if value.is_none() {
        text.extend(b"null");
    } else if let Ok(flag) = value.cast::<PyBool>() {
        serde_json::to_writer(&mut *text, &flag.is_true()).map_err(here)?;
    } else if value.is_instance_of::<PyInt>() {
        text.extend(digits(value).map_err(here)?.as_bytes());
    } else if let Ok(float) = value.cast::<PyFloat>() {
        let number = serde_json::Number::from_f64(float.value());
        let number = number.ok_or_else(|| here(format!("{} is not JSON", float.value())))?;
        serde_json::to_writer(&mut *text, &number).map_err(here)?;
    } else if depth == MAX_DEPTH {
        return Err(here(format!("contains itself, or is nested deeper than the limit of {MAX_DEPTH} levels")));
    } else if let Ok(list) = value.cast::<PyList>() {
        write_array(list.iter(), depth + 1, text)?;
    } else if let Ok(tuple) = value.cast::<PyTuple>() {
        write_array(tuple.iter(), depth + 1, text)?;
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        write_object(mapping, depth + 1, text)?;
    } else {
        return Err(here(format!("a value of type {} is not JSON", type_name(value))));
    }
    // Checked all along, since a small value that holds one part many times can stand for any amount of text.
    if text.len() > MAX_BYTES {
        return Err(here(format!("the JSON passes the limit of {} MiB here", MAX_BYTES >> 20)));
    }
    Ok(())
}

fn write_array<'py>(
    items: impl Iterator<Item = Bound<'py, PyAny>>,
    depth: usize,
    text: &mut Vec<u8>,
) -> Result<(), Error> {
    text.push(b'[');
    for (index, item) in items.enumerate() {
        text.extend((index > 0).then_some(b','));
        write(&item, depth, text).map_err(|error| below(&index.to_string(), error))?;
    }
    text.push(b']');
    Ok(())
}

fn write_object(mapping: &Bound<'_, PyMapping>, depth: usize, text: &mut Vec<u8>) -> Result<(), Error> {
    text.push(b'{');
    for (index, item) in mapping.items().map_err(here)?.iter().enumerate() {
        let (key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract().map_err(here)?;
        let not_a_string = |_| here(format!("a key of type {} is not JSON", type_name(&key)));
        let key = unicode(key.cast::<PyString>().map_err(not_a_string)?)?;
        text.extend((index > 0).then_some(b','));
        serde_json::to_writer(&mut *text, key).map_err(here)?;
        text.push(b':');
        write(&value, depth, text).map_err(|error| below(key, error))?;
    }
    text.push(b'}');
    Ok(())
}

fn unicode<'a>(string: &'a Bound<'_, PyString>) -> Result<&'a str, Error> {
    string.to_str().map_err(|_| here("a str with a lone surrogate is not valid Unicode"))
}

fn digits(integer: &Bound<'_, PyAny>) -> PyResult<String> {
    // A subclass, such as an enum, can have a `repr` of its own.
    let of_any_size = |_| integer.py().get_type::<PyInt>().call_method1("__repr__", (integer,))?.extract();
    integer.extract::<i64>().map(|small| small.to_string()).or_else(of_any_size)
}

fn type_name(value: &Bound<'_, PyAny>) -> String {
    value.get_type().name().map(|name| name.to_string()).unwrap_or_default()
}

fn here(message: impl Display) -> Error {
    Error::at("", message)
}

fn below(key: &str, error: Error) -> Error {
    let step = key.replace('~', "~0").replace('/', "~1");
    Error::at(format!("/{step}{}", error.pointer.unwrap_or_default()), error.message)
}
