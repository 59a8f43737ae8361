mod calls;
#[path = "../../../../tests/support/mock_model.rs"]
mod mock_model;
mod requests;
