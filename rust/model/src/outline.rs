//! A call graph and its coverage by whole methods, as the original PropCov has them. A method goes by its label:
//! `com.acme.Hex.encode(I)Ljava/lang/String;`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Counter, FileKey};

pub fn label(class: &str, method: &str, descriptor: &str) -> String {
    format!("{class}.{method}{descriptor}")
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Outline {
    /// The property's own comes first.
    pub methods: Vec<OutlinedMethod>,
    /// Callers and callees, as positions in `methods`. Sorted by caller, and none is there twice.
    pub calls: Vec<(u32, u32)>,
    /// The calls that lie only on paths that throw, if such paths were left out.
    pub throwing_calls: Option<BTreeSet<(String, String)>>,
    /// The methods of iterators, if they were left out.
    pub iterator_methods: Option<BTreeSet<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct OutlinedMethod {
    pub label: String,
    /// Its source and the lines that the property can reach there. `None` if it is not known as main code.
    pub reachable: Option<(FileKey, BTreeSet<u32>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct MethodCoverage {
    pub file: FileKey,
    /// The lines on which any of the method's instructions ran.
    pub covered: BTreeSet<u32>,
    pub missed: BTreeSet<u32>,
    pub branches: Counter,
}

impl MethodCoverage {
    pub fn lines(&self) -> Counter {
        Counter { covered: self.covered.len() as u32, missed: self.missed.len() as u32 }
    }
}
