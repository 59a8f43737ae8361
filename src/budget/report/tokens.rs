//! The report of `schemacomp tokens`.

use serde_json::{Value, json};

use super::inventory::{coverage, inventory_json, tool_table, write_changes, write_warnings};
use crate::budget::change::Changes;
use crate::budget::cost::{Caching, DAYS_A_MONTH, MonthlyCost};
use crate::budget::inventory::Inventory;
use crate::project::Failure;
use crate::term::page::{Medium, Page};
use crate::term::style::{ACCENT, BOLD, counted, percent, thousands};
use crate::term::table::Column;
use crate::text::joined;

pub(crate) struct TokensReport<'a> {
    pub inventory: &'a Inventory,
    pub changes: Option<&'a Changes>,
    pub costs: Option<Costs>,
    /// How many tools to list.
    pub top: usize,
    pub is_verbose: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Costs {
    pub calls_per_day: u64,
    pub now: MonthlyCost,
    pub after_fix: MonthlyCost,
}

impl TokensReport<'_> {
    pub fn page(&self, medium: Medium) -> String {
        let (inventory, call) = (self.inventory, self.inventory.largest_call());
        let total = inventory.total();
        let mut page = Page::new(medium);
        let prose = percent(total.prose as f64, total.tokens as f64);
        let tools = counted(call.len(), "tool");
        page.heading(BOLD, &format!("{} in {tools}, {prose:.0}% of them prose", counted(total.tokens, "token")));
        if !call.is_empty() {
            tool_table(&mut page, inventory, &call, self.top, true);
            page.line(&saving(total.tokens, total.after_fix));
        }
        if inventory.overhead() > 0 {
            let overhead = thousands(inventory.overhead());
            page.line(&format!(
                "The provider adds a fixed {overhead} tokens to a call with tools; no fix removes them."
            ));
        }
        coverage(inventory, self.is_verbose).iter().for_each(|line| page.line(line));
        if let calls @ 2.. = inventory.calls().len() {
            let note =
                format!("a request body is a call of its own; this is the largest of {}", counted(calls, "call"));
            page.labelled(ACCENT, "note", &note);
        }
        write_warnings(&mut page, inventory);
        if let Some(costs) = self.costs {
            costs.write(&mut page);
        }
        if let Some(changes) = self.changes {
            write_changes(&mut page, changes, self.top);
        }
        page.finish()
    }

    pub fn json(&self) -> Value {
        let total = self.inventory.total();
        let dollars = |cost: MonthlyCost| json!({"uncached": cost.uncached, "cached": cost.cached});
        let own = json!({
            "version": 1,
            "tool_tokens": total.tokens,
            "prose_tokens": total.prose,
            "structure_tokens": total.structure(),
            "tool_tokens_after_fix": total.after_fix,
            "overhead_tokens": self.inventory.overhead(),
            "dollars_a_month": self.costs.map(|Costs { calls_per_day, now, after_fix }| {
                json!({"calls_per_day": calls_per_day, "now": dollars(now), "after_fix": dollars(after_fix)})
            }),
        });
        joined([own, inventory_json(self.inventory, self.changes)])
    }
}

fn saving(now: usize, after_fix: usize) -> String {
    match now.checked_sub(after_fix) {
        Some(0) => "--fix saves nothing here.".to_owned(),
        Some(saved) => {
            format!("--fix saves {} a call ({:.1}%).", counted(saved, "token"), percent(saved as f64, now as f64))
        }
        None => format!("--fix adds {} a call.", counted(after_fix - now, "token")),
    }
}

impl Costs {
    fn write(self, page: &mut Page) {
        let Self { calls_per_day, now, after_fix } = self;
        let calls = counted(calls_per_day as usize, "call");
        page.gap();
        page.line(&format!("Tools and overhead in a month of {DAYS_A_MONTH} days, at {calls} a day:"));
        let row = |name: &str, now: f64, after_fix: f64| {
            vec![name.to_owned(), dollars(now), dollars(after_fix), dollars(now - after_fix)]
        };
        let rows = [
            row("without caching", now.uncached, after_fix.uncached),
            row("with caching, at best", now.cached, after_fix.cached),
        ];
        page.table(
            &[Column::Text(""), Column::Number("now"), Column::Number("after fix"), Column::Number("saved")],
            &rows,
            false,
        );
        let note = match now.caching {
            Caching::Likely => "the best case writes the cache once a day and reads it in every other call".to_owned(),
            Caching::UnderMinimum(minimum) => {
                format!(
                    "the tools alone are under the cache minimum of {} tokens, so they are priced uncached",
                    thousands(minimum)
                )
            }
            Caching::Expires(seconds) => {
                format!("the cache lasts {} s; at this rate only calls that come in bursts read it", thousands(seconds))
            }
        };
        page.labelled(ACCENT, "note", &note);
    }
}

fn dollars(amount: f64) -> String {
    let cents = (amount.abs() * 100.0).round() as u128;
    format!("{}${}.{:02}", if amount < 0.0 && cents > 0 { "-" } else { "" }, thousands(cents / 100), cents % 100)
}

pub(crate) fn costs(inventory: &Inventory, calls_per_day: u64) -> Result<Costs, Failure> {
    let (model, total) = (inventory.counter.model(), inventory.total());
    let cost = |tokens: usize| {
        MonthlyCost::of(tokens + inventory.overhead(), calls_per_day, model).ok_or_else(|| match model.name.as_str() {
            "" => Failure::new("--calls-per-day needs --model, for its prices"),
            name => Failure::new(format!(
                "no prices are known for {name}\nSet input-price and output-price, in dollars a million tokens, under \
                 [models.{name:?}] in schemacomp.toml."
            )),
        })
    };
    Ok(Costs { calls_per_day, now: cost(total.tokens)?, after_fix: cost(total.after_fix)? })
}
