#include <set>

#include "crtr/search.h"
#include "puzzle_files.h"

namespace crtr {
namespace {

constexpr const char* kInfo =
    "puzzle_type,allowed_moves\n"
    "ring_3,\"{'f1': [1, 2, 0]}\"\n"
    "line_4,\"{'a': [1, 0, 2, 3], 'b': [0, 2, 3, 1]}\"\n";
constexpr const char* kPuzzles =
    "id,puzzle_type,solution_state,initial_state,num_wildcards\n"
    "0,ring_3,A;B;C,B;C;A,0\n"
    "1,line_4,A;A;B;B,B;A;B;A,0\n"
    "2,line_4,N0;N1;N2;N3,N1;N0;N2;N3,2\n"
    "3,line_4,X;X;Y;Y,X;Y;X;Y,2\n"
    "4,line_4,A;A;B;B,B;A;B;A,many\n";

TEST_F(PuzzleFiles, EachFormatActsInItsOwnDirection) {
  EXPECT_EQ(after(*puzzle("U:=(1,2,3);", ",goal=A;B;C"), "A B C", "U"), "C A B");
  EXPECT_EQ(after(*puzzle(R"({"actions": [[1,2,0]], "names": ["U"], "goal": ["A","B","C"]})"),
                  "A B C", "U"),
            "B C A");
  save("puzzles.csv", kPuzzles);
  const auto kaggle = make_domain(save("puzzle_info.csv", kInfo) + ",type=ring_3");
  EXPECT_EQ(after(*kaggle, "A B C", "f1"), "B C A");
  EXPECT_EQ(after(*kaggle, "A;B;C", "-f1"), "C A B");
  EXPECT_EQ(after(*kaggle, "ABC", "f1.f1.-f1"), "B C A");
}

TEST_F(PuzzleFiles, GapIsReadAsPeopleWriteIt) {
  const std::string plain = puzzle("U:=(1,3,12)(2,5);R:=(1,2);")->rules();
  for (const char* text :
       {"# Two moves\r\nU := ( 1, 3,\r\n  12)\r\n  ( 2, 5);;  # U\r\n\r\nR := (1,2)",
        "gap> U:=(1,3,1\\\n2)\n> (2,5);;\ngap> R:=(1,2);;\ngap> G:=Group(U,R);;Size(G);",
        "U:=(1,3,12)(2,5);\nX:=(4,5);\nR:=(1,2);\nGen:=[\nU,R\n];\nip:=[[1],[2]];\nG:=Group(Gen)"
        ";"}) {
    EXPECT_EQ(puzzle(text)->rules(), plain) << text;
  }
  EXPECT_EQ(after(*puzzle("G := Group((1,2), (2,3));"), "1 2 3", "g2"), "1 3 2");
  EXPECT_EQ(after(*puzzle("U:=(1,2);", ",goal=A;B;C"), "A B C", "U"), "B A C");
}

TEST_F(PuzzleFiles, AGapTranscriptIsReadWithoutItsAnswers) {
  const std::string plain = puzzle("U:=(1,2,3);R:=(3,4);")->rules();
  for (const char* text :
       {" GAP 4.12.1 of 2022\ngap> U := (1,2,3);\n(1,2,3)\ngap> R := (3,\n> 4);\n(3,4)\n"
        "gap> G := Group(U, R);\n<permutation group with\n2 generators>\ngap> n := "
        "Size(G);\n24\ngap>",
        "U:=(1,2,3);R:=(3,4);G:=GroupWithGenerators([U,R]);",
        "U:=(1,2,3);R:=(3,4);T:=U*R;L:=[U,R];G:=GroupByGenerators(L,());"}) {
    EXPECT_EQ(puzzle(text)->rules(), plain) << text;
  }
}

TEST_F(PuzzleFiles, AlikePiecesShareTheLabelsOfAllTheirStickers) {
  const auto goal = [&](const char* text) {
    const auto domain = puzzle(text);
    const Problem problem = generate_problem(*domain, 0, 0);
    return domain->format(problem, domain->goal_state(problem).value_or(State{}));
  };
  EXPECT_EQ(goal("A:=(1,2,3,4);B:=(4,5,6);ip:=[[1,2,3],[4,5],[6]];"), "1 1 1 4 4 6");
  EXPECT_EQ(goal("A:=(1,3,6)(2,4,5);B:=(7,8);ip:=[[1,5],[3],[7,8,9]];"), "1 2 3 4 1 2 7 7");
  // Here the moves show that 1 and 2 are no piece.
  EXPECT_EQ(goal("A:=(1,2,3,4);ip:=[[1,3]];"), "1 2 1 4");
}

TEST_F(PuzzleFiles, FaultsInAPuzzleNameTheLineAndTheCause) {
  for (const auto& [text, cause] :
       {std::pair{"U:=(1,2);\nR:=(1,2)(2,3);", "c:2: point 2 appears twice"},
        {"U:=(0,1);", "c:1: expected a point from 1"},
        {"U:=(1,2)\nR:=(2,3);", "c:2: expected ';'"},
        {"U:=(1,2);\nR:=U*U;", "c:2: expected a move written in cycles"},
        {"U:=(1,2,3)^2;", "c:1: expected ';', not '^'"},
        {"U:=(1,2);\nU:=(2,3);", "c:2: two moves are called U"},
        {"U:=(1,2);\nip:=[[1,2],[2]];", "c:2: point 2 appears twice in ip"},
        {"", "c:1: found no puzzle"},
        {"{\"actions\": [\n[1,0],\n[1,1]]}", "c:3: move 1 holds 1 twice"},
        {"{\"actions\": [\n[2,1]]}", "c:2: move 0 holds 2; its entries count from 0"},
        {"{\"actions\": [[1,0],\n[0,2,1]]}", "c:2: move 1 has 3 entries"},
        {R"({"actions": [[1,0.5]]})", "holds 0.5"},
        {"{\"actions\": [[1,0]],\n\"names\": []}", "c:2: there are 1 actions"},
        {"{\"actions\": [[1,0]],\n\"goal\": [1]}", "c:2: the goal has 1 labels"},
        {R"({"actions": [[1,0]], "central_state": [0,0]})", "must be called \"goal\""},
        {"{\"actions\": [[1,0]],\n\"actions\": [[0,1]]}", "c:2: \"actions\" appears twice"},
        {"{\"actions\": [[1,0]]\n,}", "c:2: this is not JSON"}}) {
    EXPECT_TRUE(mentions(refusal(text), cause));
  }
  EXPECT_TRUE(mentions(refusal("U:=(1,2);", ",wlak=3"), "did you mean 'walk'"));
}

TEST_F(PuzzleFiles, InstancesAreLinesOfLabels) {
  const auto domain = puzzle(R"({"actions": [[1,2,0]]})");
  for (const char* text :
       {"2 0 1", "[2, 0, 1]", "2;0;1", "201", "# A title\n2.0\t0.0\t1.0", "['2', '0', '1']"}) {
    EXPECT_EQ(after(*domain, text, "0"), "0 1 2") << text;
  }
  const auto instances = parse(*domain, "0 1\n1 2 3\n\n0 0 1\n0 1 2");
  EXPECT_EQ(instances.at(0).error, "file:1: expected 3 labels, not 2");
  EXPECT_TRUE(mentions(instances.at(1).error, "file:2: the goal, 0 to 2, has no label '3'"));
  EXPECT_EQ(instances.at(2).error, "file:4: label 0 appears 2 times, and in the goal 1");
  EXPECT_EQ(instances.at(3).error, "");
  EXPECT_TRUE(mentions(parse(*domain, "#N/A,1,2").at(0).error, "has no label '#N/A'"));
}

TEST_F(PuzzleFiles, KagglesRowsBringTheirOwnLabelsAndWildcards) {
  const std::string info = save("puzzle_info.csv", kInfo);
  const auto domain = make_domain(save("puzzles.csv", kPuzzles) + ",id=1");
  EXPECT_EQ(make_domain(info + ":type=line_4")->rules(), domain->rules());
  const auto rows = parse(*domain, kPuzzles);
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(rows[0].name, "1");
  EXPECT_FALSE(domain->is_goal(rows[0].problem, rows[0].problem.start));
  EXPECT_TRUE(mentions(rows[1].error, "file:4: this row has another goal"));
  EXPECT_TRUE(domain->is_goal(rows[2].problem, rows[2].problem.start));
  EXPECT_TRUE(mentions(rows[3].error, "file:6: num_wildcards is 'many'"));
  const auto saved =
      parse(*domain,
            "Id;Puzzle Type;Solution State;Initial State;Num "
            "Wildcards\n5;line_4;\"A;A;B;B\";\"B;A;A;B\";2E+00\n6;line4;\"A;A;B;B\";\"B;A;A;B\";0");
  EXPECT_TRUE(domain->is_goal(saved.at(0).problem, saved.at(0).problem.start));
  EXPECT_TRUE(mentions(saved.at(1).error, "file:3: the file of moves has no type"));
  EXPECT_TRUE(mentions(error_of([&] { make_domain(info); }), "type= or id=: ring_3, line_4"));
}

TEST_F(PuzzleFiles, PlansUseOnlyListedMovesAndRepeatsCountOnce) {
  constexpr const char* kOneWay =
      R"({"actions": [[1,2,3,4,0], [1,0,2,3,4], [1,0,2,3,4]], "names": ["L","X","X'"], "goal": "a a b b c"})";
  const auto domain = puzzle(kOneWay);
  std::set<State> starts;
  for (int seed = 0; seed < 400; ++seed) {
    Rng rng(seed);
    const auto [problem, plan] = domain->demonstrate(rng);
    ASSERT_EQ(domain->move_count(problem), 2);
    ASSERT_TRUE(solves(*domain, problem, plan));
    starts.insert(domain->generate(rng).start);
  }
  EXPECT_EQ(starts.size(), 30U);  // 5! / (2! 2!)
  EXPECT_EQ(after(*domain, "a b a b c", "X'"), "b a a b c");
  EXPECT_EQ(after(*puzzle(kOneWay, ",inverses=add"), "a a b b c", "L'"), "c a a b b");
}

TEST_F(PuzzleFiles, QuickProofsAgreeWithBreadthFirstSearch) {
  for (const char* text : {"A:=(1,2,3);B:=(2,3,4);", "A:=(1,2);B:=(3,4);"}) {
    for (int wildcards = 0; wildcards < 3; ++wildcards) {
      const auto domain = puzzle(text, ",wildcards=" + std::to_string(wildcards));
      std::string labels = "1234";
      do {
        const Problem problem = problem_of(*domain, labels);
        const int shortest = shortest_length(*domain, problem);
        EXPECT_EQ(domain->why_unsolvable(problem).has_value(), shortest < 0) << text << labels;
        const Result result = breadth_first(*domain, problem);
        EXPECT_EQ(result.status == Status::solved ? std::ssize(result.plan) : -1, shortest);
      } while (std::ranges::next_permutation(labels).found);
    }
  }
}

}  // namespace
}  // namespace crtr
