# The tile finder. The tiles of one photo are all about one size, so a single stride-8 head serves.
nc: 1
reg_max: 8 # boxes reach 7 strides from their anchor: tiles of up to 112 px

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, C2f, [48, True]] # 3: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, C2f, [96, True]]

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, C2f, [48]]
  - [[-1], 1, OBB, [nc, 1]]
