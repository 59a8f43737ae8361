//! Listing, finding and calling the servers' tools.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::{spawn_blocking, spawn_local};
use tokio::time::{Instant, timeout_at};

use super::client::{Client, Exchange};
use super::peer::{Answer, Fault};
use super::upstream::Upstream;
use crate::mcp::catalogue::{Call, Catalogue, Names, Policy, Request, Shelf, lazy};
use crate::mcp::object::{Json, Object, object};

/// How long a slow server holds up the others. It joins them when it is ready.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Tools {
    pub servers: Vec<Rc<Upstream>>,
    pub policy: Arc<Policy>,
    client: Rc<Client>,
    names: RefCell<Names>,
    catalogue: RefCell<Option<Arc<Catalogue>>>,
    /// The lazy list. It never changes, so that the prompt cache holds.
    lazy_list: OnceCell<Vec<Json>>,
}

impl Tools {
    pub fn new(servers: Vec<Rc<Upstream>>, policy: Policy, client: Rc<Client>) -> Self {
        let names = RefCell::new(Names::reserving(if policy.lazy.is_some() { &lazy::OWN_TOOLS } else { &[] }));
        let (catalogue, lazy_list) = Default::default();
        Self { servers, policy: Arc::new(policy), client, names, catalogue, lazy_list }
    }

    /// The catalogue of the lists as they are now.
    fn catalogue(&self) -> Arc<Catalogue> {
        let shelf = |server: &Rc<Upstream>| Shelf {
            server: server.name.clone(),
            tools: Arc::clone(&server.tools.borrow()),
            has_ended: server.peer.has_ended(),
        };
        let shelves: Vec<_> = self.servers.iter().map(shelf).collect();
        let mut catalogue = self.catalogue.borrow_mut();
        catalogue.take_if(|catalogue| !catalogue.is_of(&shelves));
        let make = || Arc::new(Catalogue::new(shelves, &mut self.names.borrow_mut(), Arc::clone(&self.policy)));
        Arc::clone(catalogue.get_or_insert_with(make))
    }

    /// The catalogue, after these servers have listed their tools again if they changed.
    async fn fresh_catalogue(&self, servers: &[Rc<Upstream>]) -> Arc<Catalogue> {
        let listings = servers.iter().filter(|server| !server.has_fresh_tools()).cloned().map(|server| {
            let (policy, client, start) = (Arc::clone(&self.policy), Rc::clone(&self.client), Instant::now());
            async move {
                match server.refresh_tools().await {
                    Err(cause) => policy.warn(&format!("{}: {cause}", server.name)),
                    Ok(()) if start.elapsed() > PATIENCE => client.tell_of_new_tools(),
                    Ok(()) => {}
                }
            }
        });
        run_most(listings, || servers.iter().any(|server| server.is_ready() && server.has_fresh_tools())).await;
        self.catalogue()
    }

    pub async fn list(&self) -> Answer {
        if let Some(list) = self.lazy_list.get() {
            return Ok(object! {"tools": list});
        }
        let catalogue = self.fresh_catalogue(&self.servers).await;
        let (listed, indexed) = (Arc::clone(&catalogue), catalogue);
        if self.policy.lazy.is_none() {
            return Ok(object! {"tools": in_background(move || listed.list()).await?});
        }
        let list = in_background(move || lazy::list(&listed)).await?;
        spawn_blocking(move || indexed.warm_up());
        Ok(object! {"tools": self.lazy_list.get_or_init(|| list)})
    }

    pub async fn call(&self, params: Object) -> Answer {
        let call = match Request::read(&params, self.policy.lazy.is_some()) {
            Ok(Request::Call(call)) => call,
            Ok(Request::Find(query)) => {
                let catalogue = self.fresh_catalogue(&self.servers).await;
                return Ok(result(in_background(move || lazy::find(&catalogue, &query)).await?));
            }
            Err(fault) => return Ok(result(Err(fault))),
        };
        // A call waits for no other server than its own.
        let known = self.catalogue.borrow().as_ref().and_then(|last| Some(last.entry(&call.name)?.shelf));
        let catalogue = self.fresh_catalogue(known.map_or(&self.servers, |index| &self.servers[index..=index])).await;
        match catalogue.admit(&call) {
            Ok(entry) => self.forward(&self.servers[entry.shelf], entry.own_name(), call, params).await,
            Err(fault) => Ok(result(Err(fault))),
        }
    }

    async fn forward(&self, server: &Rc<Upstream>, own_name: &str, call: Call, params: Object) -> Answer {
        let progress_token = Exchange::progress_token(&params);
        // Nothing else goes along: some servers would read `NAME` as `name`.
        let params = params.only(&["_meta", "task"]).with("name", own_name).with_some("arguments", call.arguments);
        let (server, policy, own_name) = (Rc::clone(server), Arc::clone(&self.policy), own_name.to_owned());
        let servers = vec![server.index];
        let work = async move {
            match server.request("tools/call", params).await {
                Ok(result) => Ok(policy.treatment.truncated(result, [&call.name, &own_name])),
                Err(Fault::Lost(cause)) => {
                    let fault =
                        format!("No answer came from {}: {cause}. The call may or may not have run.", server.name);
                    Ok(result(Err(fault)))
                }
                refusal => refusal,
            }
        };
        self.client.conduct(Exchange { servers, progress_token, work: Box::pin(work) }).await
    }
}

/// A tool's result. A model reads an error of this kind, where it would never see one of JSON-RPC.
fn result(outcome: Result<Vec<String>, String>) -> Object {
    let is_error = outcome.is_err();
    let texts = outcome.unwrap_or_else(|fault| vec![fault]);
    let content: Vec<_> = texts.into_iter().map(|text| object! {"type": "text", "text": text}).collect();
    object! {"content": content, "isError": is_error}
}

async fn in_background<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Result<T, Fault> {
    spawn_blocking(job).await.map_err(|error| Fault::Lost(error.to_string()))
}

/// Runs the jobs, and waits for them all or, past [`PATIENCE`], only until there is enough. Each runs to its end.
pub(super) async fn run_most(
    jobs: impl Iterator<Item = impl Future<Output = ()> + 'static>,
    is_enough: impl Fn() -> bool,
) {
    let (done, mut finished) = mpsc::unbounded_channel();
    for (job, done) in jobs.zip(std::iter::repeat(done)) {
        spawn_local(async move {
            job.await;
            done.send(())
        });
    }
    let deadline = Instant::now() + PATIENCE;
    while let Ok(Some(())) = timeout_at(deadline, finished.recv()).await {}
    while !is_enough() && finished.recv().await.is_some() {}
}
