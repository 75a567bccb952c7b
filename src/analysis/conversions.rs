//! Converts values to declared types, without a copy for each instance that is given the same value.

use super::frame::Frame;
use crate::eval::BYTES_PER_STEP;
use crate::syntax::Span;
use crate::value::{ConversionError, Dropped, Type, Value};

/// The latest conversion at one place in the configuration.
pub(super) struct Conversion {
    given: Value,
    ty: Type,
    converted: Value,
}

impl Frame<'_> {
    /// [`Value::conform_noting_drops`] for the expression at `span`. A repeated conversion does not note its drops
    /// again.
    pub fn conform(&mut self, given: &Value, ty: &Type, span: Span) -> (Result<Value, ConversionError>, Vec<Dropped>) {
        if let Some(latest) = self.engine.conversions.borrow().get(&span)
            && latest.given.is_same_collection(given)
            && latest.given.marks == given.marks
            && latest.ty == *ty
        {
            return (Ok(latest.converted.clone().at(given.origin)), Vec::new());
        }
        if given.length().is_none_or(|length| length == 0) {
            return given.conform_noting_drops(ty);
        }
        // Once the run is past its limit, no more memory may be taken.
        if !self.spend(1, span) {
            return (Ok(Value::opaque(ty.clone()).marked(given.deep_marks())), Vec::new());
        }
        let (converted, dropped) = given.conform_noting_drops(ty);
        if let Ok(converted) = &converted {
            if !converted.is_same_collection(given) {
                self.spend(converted.bytes() / BYTES_PER_STEP, span);
            }
            let latest = Conversion { given: given.clone(), ty: ty.clone(), converted: converted.clone() };
            self.engine.conversions.borrow_mut().insert(span, latest);
        }
        (converted, dropped)
    }
}
