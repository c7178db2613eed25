`timescale 1ns / 1ps
// Drives the exported FIFO as `other_tools.rs` drives ours, at another clock rate.
module bench;
  reg clock = 0, reset = 1, push_valid = 0, pop_ready = 0;
  reg [31:0] push_data = 0;
  wire push_ready, pop_valid;
  wire [31:0] pop_data;
  integer cycle = 0;

  uncore_fifo dut (
    .clock(clock), .reset(reset),
    .push_valid(push_valid), .push_ready(push_ready), .push_data(push_data),
    .pop_valid(pop_valid), .pop_ready(pop_ready), .pop_data(pop_data)
  );

  always #5 clock = !clock;
  initial begin
    $dumpfile(`WAVE);
    $dumpvars(0, bench);
  end
  always @(posedge clock) begin
    cycle <= cycle + 1;
    reset <= cycle < 3;
    push_valid <= cycle == 3;
    if (cycle == 3) push_data <= `WORD;
    pop_ready <= cycle >= 5;
    if (cycle == 8) $finish;
  end
endmodule
