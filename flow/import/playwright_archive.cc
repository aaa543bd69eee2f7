// trace.zip: a *.trace file for each browser context, and the pictures that they name.

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "flow/import/formats.h"
#include "flow/import/import.h"

namespace retake::import {

absl::Status ReadPlaywrightArchive(absl::string_view zip, RunBuilder& run) {
  ASSIGN_OR_RETURN(ZipArchive archive, ZipArchive::Open(zip, kMaxImportSize));
  std::vector<std::pair<JsonDocuments, std::string>> traces;
  for (const std::string& name : archive.Names()) {
    if (!absl::EndsWith(name, ".trace") || absl::StartsWith(name, "__MACOSX/")) continue;
    ASSIGN_OR_RETURN(const std::string text, archive.Read(name));
    if (text.empty()) continue;
    absl::StatusOr<JsonDocuments> trace = ReadJsonDocuments(text);
    RETURN_IF_ERROR(WithContext(trace.status(), name));
    for (Located& row : trace->documents) row.place = absl::StrCat(name, ", ", row.place);
    if (!trace->torn_place.empty()) trace->torn_place = absl::StrCat(name, ", ", trace->torn_place);
    traces.emplace_back(*std::move(trace), absl::StripSuffix(name, ".trace"));
  }
  if (traces.empty())
    return absl::InvalidArgumentError("it is a zip file with no *.trace in it, so not a Playwright trace");
  std::ranges::stable_sort(traces, {},
                           [](const auto& trace) { return trace.first.documents[0].json["wallTime"].number(); });
  for (const auto& [trace, stem] : traces) {
    // Without it, the routes that it would explain are named as left out.
    const JsonDocuments network =
        ReadJsonDocuments(archive.Read(stem + ".network").value_or("")).value_or(JsonDocuments());
    ReadPlaywrightTrace({trace.documents, network.documents, &archive}, run);
    if (!trace.torn_place.empty()) run.Omit(trace.torn_place, "an entry that is cut short");
  }
  return absl::OkStatus();
}

}  // namespace retake::import
