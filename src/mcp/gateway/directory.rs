//! The prompts and resources of several servers, as if one had them all.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use tokio::task::spawn_local;

use super::upstream::Upstream;
use crate::mcp::catalogue::Names;
use crate::mcp::object::{Object, object};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Prompts,
    Resources,
    Templates,
}

impl Kind {
    pub fn listed_by(method: &str) -> Option<Self> {
        [Self::Prompts, Self::Resources, Self::Templates].into_iter().find(|kind| kind.words()[0] == method)
    }

    /// The method, the capability, the key of the list, and the key that tells its items apart.
    fn words(self) -> [&'static str; 4] {
        match self {
            Self::Prompts => ["prompts/list", "prompts", "prompts", "name"],
            Self::Resources => ["resources/list", "resources", "resources", "uri"],
            Self::Templates => ["resources/templates/list", "resources", "resourceTemplates", "uriTemplate"],
        }
    }
}

#[derive(Default)]
pub(super) struct Directory {
    prompt_names: RefCell<Names>,
    /// By what the client calls an item: its server, and what that calls it.
    owners: RefCell<BTreeMap<(Kind, String), (usize, String)>>,
}

impl Directory {
    /// One page with the items of every server that answers. Of two resources with one URI, the first counts.
    pub async fn list(&self, kind: Kind, servers: &[Rc<Upstream>]) -> Object {
        let [method, capability, list_key, item_key] = kind.words();
        let list =
            |server: Rc<Upstream>| (server.index, spawn_local(async move { server.list(method, list_key).await }));
        let (mut items, mut own) = (Vec::new(), Vec::new());
        for (index, listing) in offering(servers, capability).into_iter().map(list).collect::<Vec<_>>() {
            let texts = listing.await.into_iter().flatten().flatten();
            for (key, item) in
                texts.filter_map(|text| Object::parse(&text)).filter_map(|it| Some((it.text(item_key)?, it)))
            {
                own.push((index, key));
                items.push(item);
            }
        }
        let shown = match kind {
            Kind::Prompts => {
                let owned: Vec<_> = own.iter().map(|(index, name)| (&*servers[*index].name, &**name)).collect();
                self.prompt_names.borrow_mut().assign(&owned)
            }
            _ => own.iter().map(|(_, uri)| uri.clone()).collect(),
        };
        let (mut seen, mut merged) = (HashSet::new(), Vec::new());
        for ((item, own), shown) in items.into_iter().zip(own).zip(shown) {
            if seen.insert(shown.clone()) {
                merged.push(item.with(item_key, &shown));
                self.owners.borrow_mut().insert((kind, shown), own);
            }
        }
        object! {list_key: merged}
    }

    /// The prompt's server, and its name there.
    pub async fn prompt(&self, name: String, servers: &[Rc<Upstream>]) -> Option<(usize, String)> {
        let key = (Kind::Prompts, name);
        if !self.owners.borrow().contains_key(&key) {
            self.list(Kind::Prompts, servers).await;
        }
        self.owners.borrow().get(&key).cloned()
    }

    /// The servers to ask for a resource, in turn. A tool may link to one that no list has, and then that is all.
    pub async fn resource(&self, uri: &str, servers: &[Rc<Upstream>]) -> Vec<Rc<Upstream>> {
        if self.owner_of(uri).is_none() {
            tokio::join!(self.list(Kind::Resources, servers), self.list(Kind::Templates, servers));
        }
        self.owner_of(uri).map_or_else(|| offering(servers, "resources"), |index| vec![Rc::clone(&servers[index])])
    }

    /// The server that lists the URI, or else the one with the template that shares most of its start.
    fn owner_of(&self, uri: &str) -> Option<usize> {
        let owners = self.owners.borrow();
        let exact = |kind| owners.get(&(kind, uri.to_owned())).map(|(index, _)| *index);
        exact(Kind::Resources).or_else(|| exact(Kind::Templates)).or_else(|| {
            let templates = owners.range((Kind::Templates, String::new())..).map(|(_, owner)| owner);
            let starts = templates.filter_map(|(index, template)| Some((template.split('{').next()?, *index)));
            let fitting = starts.filter(|(start, _)| !start.is_empty() && uri.starts_with(start));
            fitting.max_by_key(|(start, _)| start.len()).map(|(_, index)| index)
        })
    }
}

pub(super) fn offering(servers: &[Rc<Upstream>], capability: &str) -> Vec<Rc<Upstream>> {
    servers.iter().filter(|server| server.is_ready() && server.capabilities().has(capability)).cloned().collect()
}
