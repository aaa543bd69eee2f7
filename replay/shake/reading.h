#pragma once

// What a page says, in a form in which two runs can be compared.

#include <string>
#include <vector>

#include "harness/page/outline.h"

namespace retake::shake {

// One node of an outline, without what may differ between two sound runs, such as its ref and the focus.
struct Statement {
  // The roles of the nodes that hold it, the outermost first, each followed by a space.
  std::string path;
  std::string role;
  std::string name;
  std::string states;
  std::string text;

  // What a person reads of it.
  std::string words() const;
  // As in an outline, such as `button "Save" [disabled]`.
  std::string line() const;

  auto operator<=>(const Statement&) const = default;
};

// In the page's order.
using Reading = std::vector<Statement>;

Reading ReadingOf(const Outline& outline);

struct Contrast {
  bool empty() const { return missing.empty() && unexpected.empty(); }
  // Such as `the list shows "Fig", not "Fern"`.
  std::string Sentence() const;

  Reading missing;
  Reading unexpected;
  // Both have the same statements, from the first that is out of place.
  bool only_order = false;
  // Equal for differences that begin at one place of a page.
  std::string place;
};

// How `shaken` differs from `ordered`. What `control` says otherwise than `ordered` depends on the time or on chance,
// and is left out.
Contrast ContrastOf(const Reading& ordered, const Reading& shaken, const Reading& control);

// The first statement of `failed` that says that the page is loading, and that `ordered` lacks. Null if there is none.
const Statement* SignOfLoading(const Reading& ordered, const Reading& failed);

// The text with "#" for each word that has a digit.
std::string WithoutNumbers(const std::string& text);

}  // namespace retake::shake
