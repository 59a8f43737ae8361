//! The tier and the region in which a call was served.

use serde_json::Value;

use super::api::either;
use super::usage::{holders, usage_objects};
use crate::tokens::{Terms, Tier};

/// The response is believed before the request, since a provider may serve a call in another tier than was asked for.
pub(super) fn of_call(body: &Value, response: &Value, is_in_batch: bool) -> Terms {
    let stated = |keys: &[&'static str]| {
        let places = std::iter::once(body).chain(holders(response)).chain(usage_objects(response));
        // Bedrock writes `{"type": "flex"}`.
        let words =
            places.map(|place| either(place, keys)).filter_map(|value| value.get("type").unwrap_or(value).as_str());
        words.last().unwrap_or_default().to_ascii_lowercase()
    };
    // Gemini writes `SERVICE_TIER_FLEX`, and Vertex `ON_DEMAND_FLEX`.
    let tier = match stated(&["service_tier", "serviceTier", "trafficType", "traffic_type"]).rsplit('_').next() {
        _ if is_in_batch => Tier::Batch,
        _ if stated(&["speed"]) == "fast" => Tier::Fast,
        Some("batch") => Tier::Batch,
        Some("flex") => Tier::Flex,
        Some("priority" | "fast") => Tier::Priority,
        Some("ultrafast") => Tier::Ultrafast,
        _ => Tier::Standard,
    };
    Terms { tier, is_regional: stated(&["inference_geo"]) == "us" }
}
