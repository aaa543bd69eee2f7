#include "flow/schema.h"

#include <iostream>

#include "cli/command.h"

namespace retake::cli {
namespace {

class PrintSchema : public Command {
 public:
  Usage Describe() override {
    return {"schema", "Print the JSON Schema of flows, for an editor", "retake schema > retake.schema.json", {}};
  }

  absl::StatusOr<Exit> Run() override {
    std::cout << FlowSchema() << std::flush;
    return std::cout ? absl::StatusOr<Exit>(Exit::kFine) : ErrnoStatus("the standard output");
  }
};

const Registration<PrintSchema> kSchema;

}  // namespace
}  // namespace retake::cli
