#include "io/csv_text.hpp"
#include "quality/compare/weight_tables.hpp"
#include "tests/commands/research/study.hpp"

namespace sinew::test {
namespace {

class Tables : public Study {
protected:
    static void expect_same(const WeightRows& found, const WeightRows& wanted) {
        ASSERT_EQ(found.size(), wanted.size());
        for (std::size_t k = 0; k < found.size(); ++k) ASSERT_LT(row_distance(found[k], wanted[k]), 1e-6) << k;
    }
    const MeasuredModel model = loaded(strip);
    const std::string sample = content_of(in_source("tests/commands/research/samples/strip-weights-1.csv"));
};

TEST_F(Tables, ExportsReadBack) {
    const std::string file = saved(person(), "person.glb");
    const MeasuredModel whole = loaded(file);
    ASSERT_EQ(run_sinew({"weights", file, "-o", scratch / "w.npy"}).status, 0);
    export_weights(file, scratch / "w.csv");
    expect_same(read_npy_weights(scratch / "w.npy", whole), whole.weights);
    expect_same(read_csv_weights(scratch / "w.csv", whole), whole.weights);
    EXPECT_THAT(refusal([&] { export_weights(file, scratch / "w.xls"); }), HasSubstr(".npy or .csv"));
}

TEST_F(Tables, TheFormatsAreAsDocumented) {
    EXPECT_EQ(weights_as_csv(model), sample);
    const std::string npy = weights_as_npy(model);
    EXPECT_EQ(npy.substr(0, 10), std::string("\x93NUMPY\1\0v\0", 10));
    EXPECT_THAT(npy, HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (6, 2), }"));
    EXPECT_EQ(npy.substr(127, 9), std::string("\n\0\0\x80\x3F\0\0\0\0", 9));
}

TEST_F(Tables, CsvIsReadAsOtherToolsWriteIt) {
    for (const std::string& text :
         {sample, "\xEF\xBB\xBF" + replaced(replaced(replaced(sample, ",", ";"), ".", ","), "\n", ";\r\n") + ";;\r\n",
          std::string("shoulder,vertex,elbow\n0,5,1\n0,4,1\n1,3,1\n1,2,1\n1,1,0\n1,0,0"),
          std::string("1 0\n2 0\n.5 .5\n3e0 3\n0 1\n-1e-7 1"),
          std::string("\"elbow\", shoulder\n0,1\n,1\n1,1\n1,1\n1,0\n1,0\n")}) {
        expect_same(read_csv_weights(scratch.write("w.csv", text), model), model.weights);
    }
}

TEST_F(Tables, NpyIsReadInDoublesByColumns) {
    const std::vector<double> columns{1, 1, 0.5, 0.5, 0, 0, 0, 0, 0.5, 0.5, 1, 1};
    const std::string header = replaced(replaced(weights_as_npy(model).substr(0, 128), "f4", "f8"), "False", "True ");
    const std::string data(reinterpret_cast<const char*>(columns.data()), columns.size() * sizeof(double));
    expect_same(read_npy_weights(scratch.write("w.npy", header + data), model), model.weights);
}

TEST_F(Tables, OnesThatDoNotFitAreRefused) {
    const auto csv = [&](const std::string& text) {
        return refusal([&] { read_csv_weights(scratch.write("w.csv", text), model); });
    };
    EXPECT_THAT(csv(replaced(sample, "5,0,1\n", "")), HasSubstr("vertex 5 has no weight"));
    EXPECT_THAT(csv(replaced(sample, "elbow", "knee")), HasSubstr("line 1 names \"knee\""));
    EXPECT_THAT(csv(replaced(sample, "/1", "/2")), HasSubstr("newer sinew"));
    EXPECT_THAT(csv(sample + "2,1,0"), HasSubstr("line 8 gives vertex 2 again"));
    const auto npy = [&](const std::string& bytes) {
        return refusal([&] { read_npy_weights(scratch.write("w.npy", bytes), model); });
    };
    const std::string whole = weights_as_npy(model);
    EXPECT_THAT(npy(replaced(whole, "(6, 2)", "(2, 6)")), HasSubstr("its shape is (2,6). Give 6 rows of 2"));
    for (std::size_t size = 0; size < whole.size(); ++size)
        ASSERT_THAT(npy(whole.substr(0, size)), HasSubstr("w.npy: "));
}

TEST_F(Tables, NamesStayText) {
    EXPECT_EQ(text_cell("=1+1"), "'=1+1");
    for (const std::string name : {"=SUM(A1,\"b\")", "'-x", "it's", "a;b", "#3", "\"\""}) {
        EXPECT_EQ(cells_of(text_cell(name) + ",1", ','), (std::vector<std::string>{name, "1"}));
    }
}

}  // namespace
}  // namespace sinew::test
